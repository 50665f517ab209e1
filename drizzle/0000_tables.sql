CREATE TABLE `links` (
	`taskId` integer NOT NULL,
	`afterId` integer NOT NULL,
	PRIMARY KEY(`afterId`, `taskId`)
);
--> statement-breakpoint
CREATE INDEX `links_task` ON `links` (`taskId`);--> statement-breakpoint
CREATE TABLE `search_progress` (
	`id` integer PRIMARY KEY NOT NULL,
	`cursor` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `events` (
	`id` integer PRIMARY KEY NOT NULL,
	`uid` text NOT NULL,
	`at` text NOT NULL,
	`kind` text NOT NULL,
	`by` text,
	`intent` text,
	`taskId` integer,
	`messageId` integer,
	`handoffId` integer,
	`decisionId` integer,
	`text` text,
	`changes` text NOT NULL,
	FOREIGN KEY (`taskId`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `events_task` ON `events` (`taskId`);--> statement-breakpoint
CREATE INDEX `events_message` ON `events` (`messageId`) WHERE messageId is not null;--> statement-breakpoint
CREATE INDEX `events_handoff` ON `events` (`handoffId`) WHERE handoffId is not null;--> statement-breakpoint
CREATE TABLE `messages` (
	`id` integer PRIMARY KEY NOT NULL,
	`uid` text NOT NULL,
	`by` text,
	`mentions` text NOT NULL,
	`replyTo` integer,
	`readBy` text NOT NULL,
	`announcedTo` text NOT NULL,
	`createdAt` text NOT NULL,
	`resolvedAt` text,
	`body` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `messages_uid` ON `messages` (`uid`);--> statement-breakpoint
CREATE INDEX `messages_open` ON `messages` (`id`) WHERE resolvedAt is null;--> statement-breakpoint
CREATE TABLE `requests` (
	`key` text PRIMARY KEY NOT NULL,
	`fingerprint` text NOT NULL,
	`at` text NOT NULL,
	`result` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `commits` (
	`id` integer PRIMARY KEY NOT NULL,
	`uid` text NOT NULL,
	`taskId` integer NOT NULL,
	`hash` text NOT NULL,
	`author` text NOT NULL,
	`authoredAt` text NOT NULL,
	`subject` text NOT NULL,
	FOREIGN KEY (`taskId`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `commits_task` ON `commits` (`taskId`,`uid`);--> statement-breakpoint
CREATE TABLE `decisions` (
	`id` integer PRIMARY KEY NOT NULL,
	`uid` text NOT NULL,
	`by` text,
	`taskId` integer,
	`supersedes` integer,
	`createdAt` text NOT NULL,
	`text` text NOT NULL,
	FOREIGN KEY (`taskId`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `decisions_uid` ON `decisions` (`uid`);--> statement-breakpoint
CREATE TABLE `handoffs` (
	`id` integer PRIMARY KEY NOT NULL,
	`uid` text NOT NULL,
	`by` text,
	`cursor` integer NOT NULL,
	`createdAt` text NOT NULL,
	`updatedAt` text NOT NULL,
	`deletedAt` text,
	`summary` text NOT NULL,
	`workingOn` text NOT NULL,
	`findings` text NOT NULL,
	`nextSteps` text NOT NULL,
	`blockers` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `handoffs_uid` ON `handoffs` (`uid`);--> statement-breakpoint
CREATE INDEX `handoffs_time` ON `handoffs` (`createdAt`,`by`);--> statement-breakpoint
CREATE TABLE `task_counts` (
	`status` text PRIMARY KEY NOT NULL,
	`count` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `tasks` (
	`id` integer PRIMARY KEY NOT NULL,
	`uid` text NOT NULL,
	`status` text NOT NULL,
	`priority` text NOT NULL,
	`title` text NOT NULL,
	`url` text,
	`claimedBy` text,
	`blockedBy` text,
	`labels` text NOT NULL,
	`after` text NOT NULL,
	`waitingFor` text NOT NULL,
	`createdAt` text NOT NULL,
	`updatedAt` text NOT NULL,
	`claimedAt` text,
	`blockedAt` text,
	`doneAt` text,
	`plan` text,
	`note` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `tasks_uid` ON `tasks` (`uid`);--> statement-breakpoint
CREATE INDEX `tasks_status` ON `tasks` (`status`);--> statement-breakpoint
CREATE INDEX `tasks_active` ON `tasks` (`id`) WHERE status <> 'done';--> statement-breakpoint
CREATE INDEX `tasks_finished` ON `tasks` (`status`,`doneAt`) WHERE status = 'done';--> statement-breakpoint
CREATE INDEX `tasks_labels` ON `tasks` (`labels`,`status`);--> statement-breakpoint
CREATE INDEX `tasks_ready` ON `tasks` (`status`,`waitingFor`) WHERE status = 'pending' and waitingFor = '[]';--> statement-breakpoint
CREATE INDEX `tasks_urgent` ON `tasks` (`status`,`waitingFor`,case priority when 'urgent' then 0 when 'high' then 1 when 'normal' then 2 else 3 end) WHERE status = 'pending' and waitingFor = '[]';
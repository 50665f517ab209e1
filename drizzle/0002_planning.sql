CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`process` text,
	`worktree` text,
	`branch` text,
	`lastActiveAt` text NOT NULL,
	`endedAt` text,
	`heardUpTo` integer,
	`toldOf` text
);
--> statement-breakpoint
DROP INDEX `tasks_active`;--> statement-breakpoint
DROP INDEX `tasks_ready`;--> statement-breakpoint
DROP INDEX `tasks_urgent`;--> statement-breakpoint
ALTER TABLE `tasks` ADD `assignee` text;--> statement-breakpoint
ALTER TABLE `tasks` ADD `parent` integer;--> statement-breakpoint
ALTER TABLE `tasks` ADD `childrenOpen` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `tasks` ADD `childrenDone` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `tasks` ADD `duplicateOf` integer;--> statement-breakpoint
ALTER TABLE `tasks` ADD `submittedAt` text;--> statement-breakpoint
ALTER TABLE `tasks` ADD `cancelledAt` text;--> statement-breakpoint
ALTER TABLE `tasks` ADD `session` text;--> statement-breakpoint
ALTER TABLE `tasks` ADD `worktree` text;--> statement-breakpoint
ALTER TABLE `tasks` ADD `branch` text;--> statement-breakpoint
ALTER TABLE `tasks` ADD `paths` text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE `tasks` ADD `description` text;--> statement-breakpoint
CREATE INDEX `tasks_offered` ON `tasks` (`status`,`waitingFor`,`assignee`,`id`,`paths`) WHERE status = 'pending' and waitingFor = '[]' and childrenOpen = 0;--> statement-breakpoint
CREATE INDEX `tasks_offered_urgent` ON `tasks` (`status`,`waitingFor`,`assignee`,case priority when 'urgent' then 0 when 'high' then 1 when 'normal' then 2 else 3 end,`id`,`paths`) WHERE status = 'pending' and waitingFor = '[]' and childrenOpen = 0;--> statement-breakpoint
CREATE INDEX `tasks_blocked` ON `tasks` (`status`,`id`,`blockedBy`,`claimedBy`) WHERE status = 'blocked';--> statement-breakpoint
CREATE INDEX `tasks_paths` ON `tasks` (`status`,`paths`) WHERE paths <> '';--> statement-breakpoint
CREATE INDEX `tasks_assigned` ON `tasks` (`assignee`,`status`) WHERE assignee is not null;--> statement-breakpoint
CREATE INDEX `tasks_children` ON `tasks` (`parent`,`status`) WHERE parent is not null;--> statement-breakpoint
CREATE INDEX `tasks_active` ON `tasks` (`id`) WHERE status <> 'done' and status <> 'cancelled';--> statement-breakpoint
CREATE INDEX `tasks_ready` ON `tasks` (`status`,`waitingFor`) WHERE status = 'pending' and waitingFor = '[]' and childrenOpen = 0;--> statement-breakpoint
CREATE INDEX `tasks_urgent` ON `tasks` (`status`,`waitingFor`,case priority when 'urgent' then 0 when 'high' then 1 when 'normal' then 2 else 3 end) WHERE status = 'pending' and waitingFor = '[]' and childrenOpen = 0;--> statement-breakpoint
ALTER TABLE `messages` ADD `taskId` integer REFERENCES tasks(id);--> statement-breakpoint
ALTER TABLE `messages` ADD `notice` text;--> statement-breakpoint
ALTER TABLE `messages` ADD `direct` text;--> statement-breakpoint
ALTER TABLE `messages` ADD `sessions` text;--> statement-breakpoint
CREATE INDEX `messages_task` ON `messages` (`taskId`) WHERE taskId is not null;--> statement-breakpoint
CREATE INDEX `handoffs_author` ON `handoffs` (`by`,`createdAt`) WHERE deletedAt is null;--> statement-breakpoint
INSERT INTO `task_counts` VALUES ('review', 0), ('cancelled', 0);--> statement-breakpoint
-- The index kept accents, which no longer count. The next search builds it again.
DROP TABLE `search_index`;--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index` USING fts5(`text`, tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0);--> statement-breakpoint
DELETE FROM `search_progress`;

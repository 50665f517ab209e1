INSERT INTO `task_counts` VALUES ('pending', 0), ('claimed', 0), ('blocked', 0), ('done', 0);
--> statement-breakpoint
CREATE TRIGGER `count_added` AFTER INSERT ON `tasks` BEGIN
	UPDATE `task_counts` SET `count` = `count` + 1 WHERE `status` = new.`status`;
END;
--> statement-breakpoint
CREATE TRIGGER `count_moved` AFTER UPDATE OF `status` ON `tasks` BEGIN
	UPDATE `task_counts` SET `count` = `count` + (`status` = new.`status`) - (`status` = old.`status`);
END;
--> statement-breakpoint
CREATE TRIGGER `count_deleted` AFTER DELETE ON `tasks` BEGIN
	UPDATE `task_counts` SET `count` = `count` - 1 WHERE `status` = old.`status`;
END;
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_index` USING fts5(`text`, tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_terms` USING fts5vocab(`search_index`, instance);

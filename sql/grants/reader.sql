-- Least privilege for `diff`, `status`, `doctor` and the other commands that only read.
-- `realmctl db grants reader` prints this with your own databases' names.
-- Run it as MySQL's root, and again after upgrading realmctl. First make the user:
--   CREATE USER `realmctl_reader`@`%` IDENTIFIED BY 'a password of your own';
-- MySQL grants on a table that doesn't exist yet only together with CREATE, so where
-- that isn't needed it is revoked at once.

GRANT SELECT (id, username, reg_mail) ON `acore_auth`.account TO `realmctl_reader`@`%`;
GRANT SELECT ON `acore_auth`.uptime TO `realmctl_reader`@`%`;
GRANT SELECT ON `acore_characters`.character_social TO `realmctl_reader`@`%`;
GRANT SELECT ON `acore_characters`.characters TO `realmctl_reader`@`%`;
GRANT SELECT ON `acore_characters`.guild TO `realmctl_reader`@`%`;
GRANT SELECT ON `acore_characters`.guild_member TO `realmctl_reader`@`%`;
GRANT SELECT ON `acore_characters`.profanity_name TO `realmctl_reader`@`%`;
GRANT SELECT, CREATE ON `acore_characters`.realmctl_accounts TO `realmctl_reader`@`%`;
REVOKE CREATE ON `acore_characters`.realmctl_accounts FROM `realmctl_reader`@`%`;
GRANT SELECT, CREATE ON `acore_characters`.realmctl_backups TO `realmctl_reader`@`%`;
REVOKE CREATE ON `acore_characters`.realmctl_backups FROM `realmctl_reader`@`%`;
GRANT SELECT, CREATE ON `acore_characters`.realmctl_bots TO `realmctl_reader`@`%`;
REVOKE CREATE ON `acore_characters`.realmctl_bots FROM `realmctl_reader`@`%`;
GRANT SELECT, CREATE ON `acore_characters`.realmctl_days TO `realmctl_reader`@`%`;
REVOKE CREATE ON `acore_characters`.realmctl_days FROM `realmctl_reader`@`%`;
GRANT SELECT, CREATE ON `acore_characters`.realmctl_events TO `realmctl_reader`@`%`;
REVOKE CREATE ON `acore_characters`.realmctl_events FROM `realmctl_reader`@`%`;
GRANT SELECT, CREATE ON `acore_characters`.realmctl_journal TO `realmctl_reader`@`%`;
REVOKE CREATE ON `acore_characters`.realmctl_journal FROM `realmctl_reader`@`%`;
GRANT SELECT, CREATE ON `acore_characters`.realmctl_memories TO `realmctl_reader`@`%`;
REVOKE CREATE ON `acore_characters`.realmctl_memories FROM `realmctl_reader`@`%`;
GRANT SELECT, CREATE ON `acore_characters`.realmctl_operations TO `realmctl_reader`@`%`;
REVOKE CREATE ON `acore_characters`.realmctl_operations FROM `realmctl_reader`@`%`;
GRANT SELECT, CREATE ON `acore_characters`.realmctl_profiles TO `realmctl_reader`@`%`;
REVOKE CREATE ON `acore_characters`.realmctl_profiles FROM `realmctl_reader`@`%`;
GRANT SELECT, CREATE ON `acore_characters`.realmctl_relationships TO `realmctl_reader`@`%`;
REVOKE CREATE ON `acore_characters`.realmctl_relationships FROM `realmctl_reader`@`%`;
GRANT SELECT, CREATE ON `acore_characters`.realmctl_schema TO `realmctl_reader`@`%`;
REVOKE CREATE ON `acore_characters`.realmctl_schema FROM `realmctl_reader`@`%`;
GRANT SELECT, CREATE ON `acore_characters`.realmctl_state TO `realmctl_reader`@`%`;
REVOKE CREATE ON `acore_characters`.realmctl_state FROM `realmctl_reader`@`%`;
GRANT SELECT ON `acore_characters`.reserved_name TO `realmctl_reader`@`%`;
GRANT SELECT, CREATE ON `acore_characters`.simulation TO `realmctl_reader`@`%`;
REVOKE CREATE ON `acore_characters`.simulation FROM `realmctl_reader`@`%`;
GRANT SELECT ON `acore_playerbots`.playerbots_account_type TO `realmctl_reader`@`%`;
GRANT SELECT ON `acore_playerbots`.playerbots_random_bots TO `realmctl_reader`@`%`;
GRANT SELECT, CREATE ON `acore_world`.creature TO `realmctl_reader`@`%`;
REVOKE CREATE ON `acore_world`.creature FROM `realmctl_reader`@`%`;
GRANT SELECT, CREATE ON `acore_world`.creature_template TO `realmctl_reader`@`%`;
REVOKE CREATE ON `acore_world`.creature_template FROM `realmctl_reader`@`%`;
GRANT SELECT, CREATE ON `acore_world`.factiontemplate_dbc TO `realmctl_reader`@`%`;
REVOKE CREATE ON `acore_world`.factiontemplate_dbc FROM `realmctl_reader`@`%`;
GRANT SELECT, CREATE ON `acore_world`.game_event_creature TO `realmctl_reader`@`%`;
REVOKE CREATE ON `acore_world`.game_event_creature FROM `realmctl_reader`@`%`;
GRANT SELECT ON `acore_world`.version TO `realmctl_reader`@`%`;

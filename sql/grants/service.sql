-- Least privilege for every command. It adds accounts, and writes to no other table of the game's.
-- `realmctl db grants service` prints this with your own databases' names.
-- Run it as MySQL's root, and again after upgrading realmctl. First make the user:
--   CREATE USER `realmctl`@`%` IDENTIFIED BY 'a password of your own';
-- MySQL grants on a table that doesn't exist yet only together with CREATE, so where
-- that isn't needed it is revoked at once.

GRANT INSERT (username, salt, verifier, expansion, reg_mail), SELECT (last_login, email), SELECT (id, username, reg_mail) ON `acore_auth`.account TO `realmctl`@`%`;
GRANT SELECT (id, gmlevel) ON `acore_auth`.account_access TO `realmctl`@`%`;
GRANT INSERT ON `acore_auth`.realmcharacters TO `realmctl`@`%`;
GRANT SELECT (id) ON `acore_auth`.realmlist TO `realmctl`@`%`;
GRANT SELECT ON `acore_auth`.uptime TO `realmctl`@`%`;
GRANT SELECT ON `acore_characters`.character_skills TO `realmctl`@`%`;
GRANT SELECT ON `acore_characters`.character_social TO `realmctl`@`%`;
GRANT SELECT ON `acore_characters`.characters TO `realmctl`@`%`;
GRANT SELECT ON `acore_characters`.guild TO `realmctl`@`%`;
GRANT SELECT ON `acore_characters`.guild_member TO `realmctl`@`%`;
GRANT SELECT ON `acore_characters`.profanity_name TO `realmctl`@`%`;
GRANT INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX, SELECT ON `acore_characters`.realmctl_accounts TO `realmctl`@`%`;
GRANT INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX, SELECT ON `acore_characters`.realmctl_bots TO `realmctl`@`%`;
GRANT INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX, SELECT ON `acore_characters`.realmctl_days TO `realmctl`@`%`;
GRANT INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX, SELECT ON `acore_characters`.realmctl_events TO `realmctl`@`%`;
GRANT INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX, SELECT ON `acore_characters`.realmctl_journal TO `realmctl`@`%`;
GRANT INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX, SELECT ON `acore_characters`.realmctl_memories TO `realmctl`@`%`;
GRANT INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX, SELECT ON `acore_characters`.realmctl_operations TO `realmctl`@`%`;
GRANT INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX, SELECT ON `acore_characters`.realmctl_profiles TO `realmctl`@`%`;
GRANT INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX, SELECT ON `acore_characters`.realmctl_relationships TO `realmctl`@`%`;
GRANT INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX, SELECT ON `acore_characters`.realmctl_schema TO `realmctl`@`%`;
GRANT INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX, SELECT ON `acore_characters`.realmctl_state TO `realmctl`@`%`;
GRANT SELECT ON `acore_characters`.reserved_name TO `realmctl`@`%`;
GRANT SELECT, CREATE ON `acore_characters`.simulation TO `realmctl`@`%`;
REVOKE CREATE ON `acore_characters`.simulation FROM `realmctl`@`%`;
GRANT SELECT ON `acore_playerbots`.playerbots_account_type TO `realmctl`@`%`;
GRANT SELECT ON `acore_playerbots`.playerbots_random_bots TO `realmctl`@`%`;
GRANT SELECT, CREATE ON `acore_world`.creature TO `realmctl`@`%`;
REVOKE CREATE ON `acore_world`.creature FROM `realmctl`@`%`;
GRANT SELECT, CREATE ON `acore_world`.creature_template TO `realmctl`@`%`;
REVOKE CREATE ON `acore_world`.creature_template FROM `realmctl`@`%`;
GRANT SELECT, CREATE ON `acore_world`.factiontemplate_dbc TO `realmctl`@`%`;
REVOKE CREATE ON `acore_world`.factiontemplate_dbc FROM `realmctl`@`%`;
GRANT SELECT, CREATE ON `acore_world`.game_event_creature TO `realmctl`@`%`;
REVOKE CREATE ON `acore_world`.game_event_creature FROM `realmctl`@`%`;
GRANT SELECT ON `acore_world`.version TO `realmctl`@`%`;

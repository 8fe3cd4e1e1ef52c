-- A store as schema 1 wrote it on the simulator: one identity and one pool bot. Never edit it.
CREATE TABLE realmctl_accounts (
	name VARCHAR(32) NOT NULL, 
	id BIGINT, 
	faction VARCHAR(8), 
	PRIMARY KEY (name)
);
INSERT INTO "realmctl_accounts" VALUES('RC048103A000001',1,'alliance');
INSERT INTO "realmctl_accounts" VALUES('RC048103H000002',2,'horde');
CREATE TABLE realmctl_bots (
	bot VARCHAR(48) NOT NULL, 
	pool VARCHAR(24), 
	name VARCHAR(12) NOT NULL, 
	race INTEGER NOT NULL, 
	class_id INTEGER NOT NULL, 
	gender INTEGER NOT NULL, 
	level INTEGER NOT NULL, 
	spec INTEGER NOT NULL, 
	seed BIGINT NOT NULL, 
	recipe TEXT, 
	account BIGINT NOT NULL, 
	created BIGINT NOT NULL, 
	guid BIGINT, 
	declared TEXT NOT NULL, 
	owed VARCHAR(64) NOT NULL, 
	run BIGINT NOT NULL, 
	replaces VARCHAR(48), 
	adopted BOOLEAN NOT NULL, 
	retired BOOLEAN NOT NULL, 
	paused BOOLEAN NOT NULL, 
	misnamed BOOLEAN NOT NULL, 
	PRIMARY KEY (bot)
);
INSERT INTO "realmctl_bots" VALUES('Brannoc',NULL,'Brannoc',3,1,1,60,2,5272336471088377,NULL,1,1799064000,1,'{"class":1,"spec":2,"level":60,"personality":{"aggression":0.1}}','',1799064000,NULL,0,0,0,0);
INSERT INTO "realmctl_bots" VALUES('horde/temporary#1','horde/temporary','Kiljai',8,6,0,61,2,3005252146914735,NULL,2,1799064000,2,'','',1799064000,NULL,0,0,0,0);
CREATE TABLE realmctl_days (
	bot VARCHAR(48) NOT NULL, 
	date VARCHAR(10) NOT NULL, 
	basis VARCHAR(32) NOT NULL, 
	slots TEXT NOT NULL, 
	PRIMARY KEY (bot)
);
INSERT INTO "realmctl_days" VALUES('Brannoc','2027-01-04','0cb34f69201b28','1:wander:139 2:quest:139 3:tavern:3557 3:wander:4 3:quest:3483 3:quest:139 1:quest:618 6:rest:139 2:wander:139');
INSERT INTO "realmctl_days" VALUES('horde/temporary#1','2027-01-04','0cb34f69201b28','6:rest:1637 4:quest:618 4:quest:46 3:town:1637 4:quest:139 3:town:1637');
CREATE TABLE realmctl_events (
	id INTEGER NOT NULL, 
	time DOUBLE NOT NULL, 
	kind VARCHAR(32) NOT NULL, 
	name VARCHAR(64), 
	data JSON, 
	PRIMARY KEY (id)
);
INSERT INTO "realmctl_events" VALUES(1,1799064000.25,'startup',NULL,'{"kind": "startup", "at": 1799064000}');
INSERT INTO "realmctl_events" VALUES(2,1799064002.75,'login','Brannoc','{"who": [1, 1, "Brannoc", 60, 0, 139, 1, 0], "kind": "login", "at": 1799064002}');
INSERT INTO "realmctl_events" VALUES(3,1799064002.75,'first_login','Brannoc','{"who": [1, 1, "Brannoc", 60, 0, 139, 1, 0], "kind": "first_login", "at": 1799064002}');
INSERT INTO "realmctl_events" VALUES(4,1799064003.25,'login','Kiljai','{"who": [2, 2, "Kiljai", 61, 1, 618, 1, 0], "kind": "login", "at": 1799064003}');
INSERT INTO "realmctl_events" VALUES(5,1799064003.25,'first_login','Kiljai','{"who": [2, 2, "Kiljai", 61, 1, 618, 1, 0], "kind": "first_login", "at": 1799064003}');
INSERT INTO "realmctl_events" VALUES(6,1799064005.0,'map','Kiljai','{"who": [2, 2, "Kiljai", 61, 0, 46, 1, 0], "kind": "map", "at": 1799064005}');
INSERT INTO "realmctl_events" VALUES(7,1799064005.0,'zone','Kiljai','{"who": [2, 2, "Kiljai", 61, 0, 46, 1, 0], "kind": "zone", "at": 1799064005, "area": 46}');
INSERT INTO "realmctl_events" VALUES(8,1799064005.5,'map','Brannoc','{"who": [1, 1, "Brannoc", 60, 530, 3483, 1, 0], "kind": "map", "at": 1799064005}');
INSERT INTO "realmctl_events" VALUES(9,1799064005.5,'zone','Brannoc','{"who": [1, 1, "Brannoc", 60, 530, 3483, 1, 0], "kind": "zone", "at": 1799064005, "area": 3483}');
CREATE TABLE realmctl_journal (
	id INTEGER NOT NULL, 
	time DOUBLE NOT NULL, 
	actor VARCHAR(128) NOT NULL, 
	kind VARCHAR(24) NOT NULL, 
	state VARCHAR(12) NOT NULL, 
	reason TEXT NOT NULL, 
	name VARCHAR(64), 
	pool VARCHAR(24), 
	revision VARCHAR(64), 
	author TEXT, 
	subject TEXT, 
	"before" JSON, 
	"after" JSON, 
	detail TEXT, 
	operation VARCHAR(64), 
	routine BOOLEAN NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "realmctl_journal" VALUES(1,1799064000.25,'reconciler','revision','succeeded','this revision is now the one enforced',NULL,NULL,'test',NULL,NULL,NULL,'{"revision": "test"}',NULL,NULL,0);
INSERT INTO "realmctl_journal" VALUES(2,1799064000.25,'reconciler','protect','pending','it is listed as protected','Zaku',NULL,'test',NULL,NULL,'{"protected": false}','{"protected": true}',NULL,'2a7650874205fbe4ede03fa7',0);
INSERT INTO "realmctl_journal" VALUES(3,1799064000.25,'reconciler','zone','succeeded','edited over the catalog','Westfall',NULL,'test',NULL,NULL,'{"weight": 1.0}','{"weight": 3.0}',NULL,NULL,0);
INSERT INTO "realmctl_journal" VALUES(4,1799064000.25,'reconciler','create','pending','new identity','Brannoc',NULL,'test',NULL,NULL,NULL,'{"name": "Brannoc", "race": "Dwarf", "class": "Warrior", "level": 60, "account": "RC048103A000001"}',NULL,'bf9599ab7aac267c20287f7c',0);
INSERT INTO "realmctl_journal" VALUES(5,1799064000.25,'reconciler','create','pending','the pool is short: its target is 1','Kiljai','horde/temporary','test',NULL,NULL,NULL,'{"name": "Kiljai", "race": "Troll", "class": "Death Knight", "level": 61, "account": "RC048103H000002"}',NULL,'4fd9fa7609dc43360c5c09fe',0);
INSERT INTO "realmctl_journal" VALUES(6,1799064001.25,'reconciler','protect','succeeded','it is listed as protected','Zaku',NULL,'test',NULL,NULL,'{"protected": false}','{"protected": true}',NULL,'2a7650874205fbe4ede03fa7',0);
INSERT INTO "realmctl_journal" VALUES(7,1799064001.5,'reconciler','create','succeeded','new identity','Brannoc',NULL,'test',NULL,NULL,NULL,'{"name": "Brannoc", "race": "Dwarf", "class": "Warrior", "level": 60, "account": "RC048103A000001"}',NULL,'bf9599ab7aac267c20287f7c',0);
INSERT INTO "realmctl_journal" VALUES(8,1799064001.5,'reconciler','login','pending','its state is online','Brannoc',NULL,'test',NULL,NULL,'{"online": false}','{"online": true}',NULL,'5af6a79d4856d34036590da3',0);
INSERT INTO "realmctl_journal" VALUES(9,1799064001.75,'reconciler','create','succeeded','the pool is short: its target is 1','Kiljai','horde/temporary','test',NULL,NULL,NULL,'{"name": "Kiljai", "race": "Troll", "class": "Death Knight", "level": 61, "account": "RC048103H000002"}',NULL,'4fd9fa7609dc43360c5c09fe',0);
INSERT INTO "realmctl_journal" VALUES(10,1799064001.75,'reconciler','login','pending','the pool is short: its target is 1','Kiljai','horde/temporary','test',NULL,NULL,'{"online": false}','{"online": true}',NULL,'adb9e14fe04925ae21854b4d',0);
INSERT INTO "realmctl_journal" VALUES(11,1799064003.0,'reconciler','login','succeeded','its state is online','Brannoc',NULL,'test',NULL,NULL,'{"online": false}','{"online": true}',NULL,'5af6a79d4856d34036590da3',0);
INSERT INTO "realmctl_journal" VALUES(12,1799064003.0,'reconciler','update','pending','set-up that could only be done in the world','Brannoc',NULL,'test',NULL,NULL,'{"owed": "basics, gear, level, spec"}','{"owed": null}',NULL,'c6d8257ba179312b9b71d21b',0);
INSERT INTO "realmctl_journal" VALUES(13,1799064003.25,'reconciler','login','succeeded','the pool is short: its target is 1','Kiljai','horde/temporary','test',NULL,NULL,'{"online": false}','{"online": true}',NULL,'adb9e14fe04925ae21854b4d',0);
INSERT INTO "realmctl_journal" VALUES(14,1799064003.25,'reconciler','update','pending','set-up that could only be done in the world','Kiljai','horde/temporary','test',NULL,NULL,'{"owed": "basics, gear, level, spec"}','{"owed": null}',NULL,'d2aa6f8252950f9f71c165c6',0);
INSERT INTO "realmctl_journal" VALUES(15,1799064003.5,'reconciler','update','succeeded','set-up that could only be done in the world','Brannoc',NULL,'test',NULL,NULL,'{"owed": "basics, gear, level, spec"}','{"owed": null}',NULL,'c6d8257ba179312b9b71d21b',0);
INSERT INTO "realmctl_journal" VALUES(16,1799064003.75,'reconciler','update','succeeded','set-up that could only be done in the world','Kiljai','horde/temporary','test',NULL,NULL,'{"owed": "basics, gear, level, spec"}','{"owed": null}',NULL,'d2aa6f8252950f9f71c165c6',0);
INSERT INTO "realmctl_journal" VALUES(17,1799064004.75,'reconciler','move','succeeded','it has nothing to do yet','Brannoc',NULL,'test',NULL,NULL,'{"zone": 139}','{"intent": "quest", "zone": 139}',NULL,'0d32ded8446ac475170505ed',1);
INSERT INTO "realmctl_journal" VALUES(18,1799064005.25,'reconciler','move','succeeded','it has nothing to do yet','Kiljai','horde/temporary','test',NULL,NULL,'{"zone": 618}','{"intent": "quest", "zone": 46}',NULL,'c7df53feec012d7627b8706a',1);
INSERT INTO "realmctl_journal" VALUES(19,1799064005.75,'reconciler','move','succeeded','its day plan says so','Brannoc',NULL,'test',NULL,NULL,'{"zone": 139}','{"intent": "quest", "zone": 3483}',NULL,'5231ada69d16144c55507d8c',1);
CREATE TABLE realmctl_memories (
	id INTEGER NOT NULL, 
	bot VARCHAR(48) NOT NULL, 
	time DOUBLE NOT NULL, 
	kind VARCHAR(32) NOT NULL, 
	other VARCHAR(64), 
	text TEXT NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE realmctl_operations (
	id VARCHAR(64) NOT NULL, 
	about VARCHAR(96) NOT NULL, 
	open BOOLEAN NOT NULL, 
	state VARCHAR(12) NOT NULL, 
	boot VARCHAR(64) NOT NULL, 
	run BIGINT NOT NULL, 
	message JSON, 
	entry JSON, 
	answer JSON, 
	context JSON, 
	PRIMARY KEY (id)
);
CREATE TABLE realmctl_profiles (
	bot VARCHAR(48) NOT NULL, 
	profile TEXT NOT NULL, 
	PRIMARY KEY (bot)
);
INSERT INTO "realmctl_profiles" VALUES('Brannoc','{"version":2,"name":"Brannoc","race":3,"class_id":1,"gender":1,"level":60,"spec":2,"seed":5272336471088377,"home_zone":1,"capital":1537,"favourite_zone":139,"favourite_region":"eastern_kingdoms","origin":"Kharanos","vocation":"scribe","background":"Grew up in the noise of a forge in Kharanos. Later found that brawling paid. Sends most of every purse home to Dun Morogh.","personality":{"aggression":0.1,"adventurousness":0.51,"wanderlust":0.75,"home_attachment":0.27,"sociability":0.64,"group_loyalty":0.35,"tavern_affinity":0.39,"wilderness_affinity":0.59,"city_affinity":0.33,"danger_tolerance":0.45},"activities":{"quest":7.1,"grind":0.7,"town":2.1,"tavern":1.8,"wander":3.4,"rest":4.8},"regions":{"eastern_kingdoms":3.9,"kalimdor":2.0,"outland":1.7,"northrend":2.1},"professions":[182,773],"ground_mounts":{"6898":4.0,"6777":3.0,"23240":3.0,"23238":2.0},"flying_mounts":{"32235":1.0,"32240":1.0,"32290":2.0,"32242":1.0},"companions":{"10676":2.0,"10675":4.0},"keep_items":[],"gear_quality":0,"recruitable_by":"anyone","zone":null}');
INSERT INTO "realmctl_profiles" VALUES('horde/temporary#1','{"version":2,"name":"Kiljai","race":8,"class_id":6,"gender":0,"level":61,"spec":2,"seed":3005252146914735,"home_zone":14,"capital":1637,"favourite_zone":618,"favourite_region":"kalimdor","origin":"Shadowprey Village","vocation":"ore hauler","background":"Left Shadowprey Village owing a favour to a loa. Later fell in the Plaguelands and woke in Acherus. Is saving for a workshop in Orgrimmar.","personality":{"aggression":0.16,"adventurousness":0.46,"wanderlust":0.15,"home_attachment":0.5,"sociability":0.4,"group_loyalty":0.71,"tavern_affinity":0.57,"wilderness_affinity":0.2,"city_affinity":0.67,"danger_tolerance":0.4},"activities":{"quest":6.7,"grind":1.1,"town":2.9,"tavern":2.1,"wander":0.8,"rest":5.4},"regions":{"eastern_kingdoms":1.4,"kalimdor":3.9,"outland":0.7,"northrend":1.3},"professions":[186,202],"ground_mounts":{"10799":4.0,"8395":1.0,"23241":3.0,"23242":1.0},"flying_mounts":{"32244":1.0,"32245":1.0,"32297":4.0,"32296":3.0},"companions":{"10707":2.0,"4055":2.0,"10676":2.0},"keep_items":[],"gear_quality":0,"recruitable_by":"anyone","zone":null}');
CREATE TABLE realmctl_relationships (
	bot VARCHAR(48) NOT NULL, 
	other VARCHAR(64) NOT NULL, 
	affinity DOUBLE NOT NULL, 
	note TEXT NOT NULL, 
	time DOUBLE NOT NULL, 
	PRIMARY KEY (bot, other)
);
CREATE TABLE realmctl_schema (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT realmctl_schema_pkc PRIMARY KEY (version_num)
);
INSERT INTO "realmctl_schema" VALUES('1');
CREATE TABLE realmctl_state (
	name VARCHAR(48) NOT NULL, 
	value BLOB NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "realmctl_state" VALUES('realm',X'7801AB56CA4C51B2523230B13034304E35344D33B53031314D51D251CACD4F4905CA1467E696E6249664E6E701C552124B1293128B41E2C919894589C925A945C57A29494AB500F0191666');
INSERT INTO "realmctl_state" VALUES('applied',X'7801158D410EC3200CC0FE923387A55D20E53781641B53D54A0576A9FAF7D1A325CB3E41CBDB6A8308CB4B82799F66D240CA93275BF28C68460F449928E093597352942442C3469D898953CEAC091C1CF62BB5EC1BC4138A8E66BBD30EA4B7CF7E40DCFABA3AA83D7D2D8FE58DD7F507051F28FB');
INSERT INTO "realmctl_state" VALUES('applied_places',X'7801AB56722A4ACCCBCB4F56B2524AD4AB4CCCCDB132B7323451D251CAC82F4A49D52F49CD2DC82F4A2CAA44C89B58199A03E50B8AF24B52934B5253AC1052A656864AB5005E5E1A42');
INSERT INTO "realmctl_state" VALUES('applied_realm',X'78012D50414E03310CFC8BCFA84A5BC481237C012E1054591B6B1BE18D574E585450FE8ECDE636F1CC643C86DF081B69CD52223C1EEF2228212F868D6879A11F2964AF08AF2FCF11BA095611AEBBE02A9A9C752D2DAB28EA6D3C51676A868FBDBB890513E9CEE5D24837E4CBE2DF9C82D1B9E4966D9288F176F1713884FF30954653A364A3F7086FF8F915E1C31D894A33138D559E144B91694F509C7CADB3E926C6EA12AF565772C1C920D3466CF8C1D3573B8014E4DCC6F638CF4A751C251C46073FC548BB0FE6B5D6DF94E7ABD73CDBBABDC31FC90870C4');
INSERT INTO "realmctl_state" VALUES('zones',X'7801AB56323150B2AA562A4FCD4CCF2851B232D633A8AD050043A3066A');
INSERT INTO "realmctl_state" VALUES('ordinals',X'7801AB56CAC82F4A49D52F49CD2DC82F4A2CAA54B232AC0500579407CC');
INSERT INTO "realmctl_state" VALUES('expired_until',X'78013334B7B43031B5343230D03332050012CB02A3');
INSERT INTO "realmctl_state" VALUES('bridge',X'7801AB562A4A4DCCC98DCF4C51B232D4514ACD2D28A98C2FCECC4B4E05F2CD2D2D0DCC4C0C0C0CF48C4C75940A8AF24B52934B52812AA395A212B34B956275941273CA132B8BE391E580A219F9F9D9C54065B1B500D7571F75');
INSERT INTO "realmctl_state" VALUES('control:serial',X'780133070000380038');
CREATE INDEX ix_realmctl_journal_name ON realmctl_journal (name);
CREATE INDEX ix_realmctl_journal_time ON realmctl_journal (time);
CREATE INDEX ix_realmctl_memories_bot ON realmctl_memories (bot);
CREATE INDEX ix_realmctl_operations_open ON realmctl_operations (open);

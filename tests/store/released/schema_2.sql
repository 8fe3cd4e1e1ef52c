-- A store as schema 2 wrote it on the simulator: one identity, one pool bot, and the backup of an
-- erased identity. Never edit it.
CREATE TABLE realmctl_accounts (
	name VARCHAR(32) NOT NULL, 
	id BIGINT, 
	faction VARCHAR(8), 
	PRIMARY KEY (name)
);
INSERT INTO "realmctl_accounts" VALUES('RC5F5F3FA000001',1,'alliance');
INSERT INTO "realmctl_accounts" VALUES('RC5F5F3FH000002',2,'horde');
CREATE TABLE realmctl_backups (
	id VARCHAR(16) NOT NULL, 
	time DOUBLE NOT NULL, 
	name VARCHAR(12) NOT NULL, 
	bot VARCHAR(96) NOT NULL, 
	pool VARCHAR(64), 
	loss VARCHAR(16) NOT NULL, 
	level INTEGER NOT NULL, 
	created BIGINT NOT NULL, 
	restored DOUBLE, 
	contents BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "realmctl_backups" VALUES('8fc859443586',1799064007.75,'Ulla','Ulla',NULL,'erased',1,1799064001,NULL,X'789CDD58DB6EE33610FD1543CF5E4377C97E6BD3A6BBE80545778B5ED681404BB44D9826B52495C41BF8DF3B3394253B6DDD05F6A16DF2907086C3E1990B0FA93C052BED82C553B0E3876011FC2C250BA641ABB50C16AA93721AB0BAD69D029B781AD48633C79B601115F37998A761184D834D2740934C8386D792199C0E9E96018CAD5D068BF4080EF503A961643A75B63C04056F25ABB91DF66B744B7BAC99B41CE79D306772CB3A7B26EE85556C7FA640698CC4806B0F1DE154883405C85C35DC008E6920F93D9734B22DAFC9D4727457CCD3721E25F33207AC1901AD45CB3DCC23E0307A2D24F7C1DE736385564B5CBF2408305C128865001A84D14F9E80606A40F450968860E9C1F46384D32F4140CB3F235A065BBDE7D547ADD07784DE6AD60AC7C8459E14A058B37BDD19E106B3244DC20BBDE11B8F7C1970661D37AADA09B569F4DE12746DC446F8F9B74E2B661A52DFEB9AB9D3426DF864CB3A8981C0DC8AD5BB8D81AE6968F635CE34130BABF964ADCDC46DE1AF30D64D1E989476A2D793DEF56CF21D3418587446C112DDB989D3E0FA9E4FD86423D68ED64B5DEF2C986AF0C0266B23208713A1265F6319B4DA4C7ED1BAB1D30903F59659B0B135420457963B27F98C60B664CDA47007C00955649B8DE1B62F64384B3181ACB9E70AE0E8CE2A4E0D1DCE322CCA03C3C2C9CE3AD225F3533D9873ACDEEE61154DC4255650D782AD44BF15B8A6D283D3B692FAC064AFCE51ED205A28025BAF853AD9D38642C28608E2722E4398354897EA14D7344C6DB8A99C86D230453D0850932306563B712F9CE0D607FFA1E3144A419B6D8CA0EA25B30421E907EA6D9AF2F8C85339E48166D1D4782FD92C3B9284CDD5EFF0E7F65A44B4660735D837DAD07E180DD45D32DA3F9A6578A0B4715BC37B4D8A9EF1F8F95AA19FF751994F8B2CBBEBD3AA9A6A8FACD5EF9CE75982E76D86AD9F9521A1C5719CC4594C4E4374BA9607C076B13489E334F316532F8D9E409AE75EC2D5B5DEB74C8DF146615EE483314A19457892120F0397EE386F2B388D9494F7140567A6FAD09DBA33A464D6A683E3BD92BC5A1DE8683175A0630DB3FDF926760A06DAAE7A3AFCE926BBCD6E93DBD721FEC460506F19B092431A7C1A05A0E1F74F23A59F93FF3562FD7B567D6C117CB00774071A59283F0DD6E401D66D99306FDD418ED28D96DA90044682C97E16DCAD98DABD95DA597281CDF6D601639004F7C8819B5BC9367EB6D5562045558F4487E52C2F9338CCCA384EA2A8389B0760AFD2348506CECB729ECEB33C992767F31F617D86A73ED8B3966008651D9E27BA50C23379AF1BF8C5EC8ED41AA9C9114F522B8353C71E859FC7DB502B2994475FC3600FA6356DE034D0B8137B3F47E91C25BD8103527979B84A212061AB7E0E13039D3C24A95A69D56156665E012CC82440B3550D247A321BB5C35E0E68C3620269A5970E17D2C70B499F4BBE8D40E28F2057EBA132D637B11D0AC91C22EF1B033BB9BFC0E04DC1DCB6E28F2DBC01CE504112AB16667C16E1D1A1D88F5AA8DE1B25EFB506D6B85036ECF05C79E048497F31412EBE15703B8D8B47715836AAEAADB65CBD134E7A883B059C79D31980560BEE6D1E98ABB7BCB945EAD53ED606DE43BE57B61C0A0E01E5D4B90FDC447D13C3301E87C9384CC761360EF37158F87681F3A1EA439F38ACEF3778F1D81B7FB2A3A9BF0AF8BB71AE2F5A0BA79037BF4339AC4F34FFD089166FB61BB8E1789FFCFD5EBF69C6982905BDBD0FF44B667CFC1B680AAAFC77D8CFB63F22C419FEED47EF4B3C710D9DE9200EE3E25518BD0AD349142FC270114601F684E48EBF516B6DAB2F4E04E51D9C4FFD407C75AEFF8ABC7A8D50EA1DBC6CE0767C73D6A35FE231F189E8D3131EEFCEB8B2C21B7E0557E3254D022DA097C8F72E0D53E28F5F8159F2A89C655149F26FC8347116CD72CF3FBFC3F2725644E5E52E42E1A3439BC3E5362BE64F349E1B52E08D0183E838FD5BAB7CB04AAE581583557AC52ACA06B3F89AD9FC64161757CCE270302BAF994583D9FC9A593C600BAF998D59CBAE99A583597ECD6C4C48715941B8E58819CECB47BA60318745F74C76D08A19B60E90EB2594DE2ECAE34F3484B7CFC930EF0D8BEC199E96A3E9051CAF8AB322F31F3FDFD3B574D94CBD113D573EC9EAD37CE5FF685586FEF3F0DCECCE67BB3ADDB667F1C47D077FAD1C9E1A386FE11C3F3B15C43EB8267AD1E69BD3B5841F1437CF74F5C08A4D67D8C0D398C9CDF8913A5E6540AD5B603524C59EF480E4E075FBA3D1F07DE10E3DBBA033FFFEC7049C1E2BCDBBE14603FA397D5A0E31952F30A6F9CB8B29095F604CD1454C511426F8BF9EFF7950F1B3A0A2EC0504953CAF54FE02824A9F0755BC80A0B28BA0E019187F5648743FFEFB51E597A52A427CD87D5658FF85A88A670D587E4E4CF1BF18D2DD1144FA02A5D86473DA94FE27896FC2BBE3F10F32F2B466');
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
INSERT INTO "realmctl_days" VALUES('Brannoc','2027-01-04','1ea2279af5c9eb','1:wander:139 2:quest:139 3:tavern:3557 3:wander:4 3:quest:3483 3:quest:139 1:quest:618 6:rest:139 2:wander:139');
INSERT INTO "realmctl_days" VALUES('horde/temporary#1','2027-01-04','1ea2279af5c9eb','6:rest:1637 4:quest:618 4:quest:1377 3:town:1637 4:quest:139 3:town:1637');
CREATE TABLE realmctl_events (
	id INTEGER NOT NULL, 
	time DOUBLE NOT NULL, 
	kind VARCHAR(32) NOT NULL, 
	name VARCHAR(64), 
	data JSON, 
	PRIMARY KEY (id)
);
INSERT INTO "realmctl_events" VALUES(1,1799064000.5,'startup',NULL,'{"kind": "startup", "at": 1799064000}');
INSERT INTO "realmctl_events" VALUES(2,1799064003.0,'login','Brannoc','{"who": [1, 1, "Brannoc", 60, 0, 139, 1, 0], "kind": "login", "at": 1799064003}');
INSERT INTO "realmctl_events" VALUES(3,1799064003.0,'first_login','Brannoc','{"who": [1, 1, "Brannoc", 60, 0, 139, 1, 0], "kind": "first_login", "at": 1799064003}');
INSERT INTO "realmctl_events" VALUES(4,1799064003.5,'login','Kiljai','{"who": [2, 2, "Kiljai", 61, 1, 618, 1, 0], "kind": "login", "at": 1799064003}');
INSERT INTO "realmctl_events" VALUES(5,1799064003.5,'first_login','Kiljai','{"who": [2, 2, "Kiljai", 61, 1, 618, 1, 0], "kind": "first_login", "at": 1799064003}');
INSERT INTO "realmctl_events" VALUES(6,1799064003.5,'login','Ulla','{"who": [3, 2, "Ulla", 1, 1, 14, 1, 0], "kind": "login", "at": 1799064003}');
INSERT INTO "realmctl_events" VALUES(7,1799064003.5,'first_login','Ulla','{"who": [3, 2, "Ulla", 1, 1, 14, 1, 0], "kind": "first_login", "at": 1799064003}');
INSERT INTO "realmctl_events" VALUES(8,1799064005.25,'zone','Kiljai','{"who": [2, 2, "Kiljai", 61, 1, 1377, 1, 0], "kind": "zone", "at": 1799064005, "area": 1377}');
INSERT INTO "realmctl_events" VALUES(9,1799064005.75,'zone','Ulla','{"who": [3, 2, "Ulla", 1, 1, 1637, 1, 0], "kind": "zone", "at": 1799064005, "area": 1637}');
INSERT INTO "realmctl_events" VALUES(10,1799064005.75,'map','Brannoc','{"who": [1, 1, "Brannoc", 60, 530, 3483, 1, 0], "kind": "map", "at": 1799064005}');
INSERT INTO "realmctl_events" VALUES(11,1799064005.75,'zone','Brannoc','{"who": [1, 1, "Brannoc", 60, 530, 3483, 1, 0], "kind": "zone", "at": 1799064005, "area": 3483}');
INSERT INTO "realmctl_events" VALUES(12,1799064007.75,'logout','Ulla','{"who": [3, 2, "Ulla", 1, 1, 1637, 1, 0], "kind": "logout", "at": 1799064007}');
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
INSERT INTO "realmctl_journal" VALUES(1,1799064000.5,'reconciler','revision','succeeded','this revision is now the one enforced',NULL,NULL,'test',NULL,NULL,NULL,'{"revision": "test"}',NULL,NULL,0);
INSERT INTO "realmctl_journal" VALUES(2,1799064000.5,'reconciler','protect','pending','it is listed as protected','Zaku',NULL,'test',NULL,NULL,'{"protected": false}','{"protected": true}',NULL,'e46bcb7caa3e9e940a575845',0);
INSERT INTO "realmctl_journal" VALUES(3,1799064000.5,'reconciler','zone','succeeded','edited over the catalog','Westfall',NULL,'test',NULL,NULL,'{"weight": 1.0}','{"weight": 3.0}',NULL,NULL,0);
INSERT INTO "realmctl_journal" VALUES(4,1799064000.5,'reconciler','create','pending','new identity','Brannoc',NULL,'test',NULL,NULL,NULL,'{"name": "Brannoc", "race": "Dwarf", "class": "Warrior", "level": 60, "account": "RC5F5F3FA000001"}',NULL,'97029643e2b0e70a2aac8560',0);
INSERT INTO "realmctl_journal" VALUES(5,1799064000.5,'reconciler','create','pending','the pool is short: its target is 1','Kiljai','horde/temporary','test',NULL,NULL,NULL,'{"name": "Kiljai", "race": "Troll", "class": "Death Knight", "level": 61, "account": "RC5F5F3FH000002"}',NULL,'f3f8f872f082cc7773d48c9d',0);
INSERT INTO "realmctl_journal" VALUES(6,1799064000.5,'reconciler','create','pending','new identity','Ulla',NULL,'test',NULL,NULL,NULL,'{"name": "Ulla", "race": "Orc", "class": "Rogue", "level": 1, "account": "RC5F5F3FH000002"}',NULL,'b58869905443c5b0c5437310',0);
INSERT INTO "realmctl_journal" VALUES(7,1799064001.5,'reconciler','protect','succeeded','it is listed as protected','Zaku',NULL,'test',NULL,NULL,'{"protected": false}','{"protected": true}',NULL,'e46bcb7caa3e9e940a575845',0);
INSERT INTO "realmctl_journal" VALUES(8,1799064001.75,'reconciler','create','succeeded','new identity','Brannoc',NULL,'test',NULL,NULL,NULL,'{"name": "Brannoc", "race": "Dwarf", "class": "Warrior", "level": 60, "account": "RC5F5F3FA000001"}',NULL,'97029643e2b0e70a2aac8560',0);
INSERT INTO "realmctl_journal" VALUES(9,1799064001.75,'reconciler','login','pending','its state is online','Brannoc',NULL,'test',NULL,NULL,'{"online": false}','{"online": true}',NULL,'f899123abecbc0592d86d9d4',0);
INSERT INTO "realmctl_journal" VALUES(10,1799064002.0,'reconciler','create','succeeded','the pool is short: its target is 1','Kiljai','horde/temporary','test',NULL,NULL,NULL,'{"name": "Kiljai", "race": "Troll", "class": "Death Knight", "level": 61, "account": "RC5F5F3FH000002"}',NULL,'f3f8f872f082cc7773d48c9d',0);
INSERT INTO "realmctl_journal" VALUES(11,1799064002.0,'reconciler','create','succeeded','new identity','Ulla',NULL,'test',NULL,NULL,NULL,'{"name": "Ulla", "race": "Orc", "class": "Rogue", "level": 1, "account": "RC5F5F3FH000002"}',NULL,'b58869905443c5b0c5437310',0);
INSERT INTO "realmctl_journal" VALUES(12,1799064002.0,'reconciler','login','pending','the pool is short: its target is 1','Kiljai','horde/temporary','test',NULL,NULL,'{"online": false}','{"online": true}',NULL,'aab3fdee410cf7401ac3b6d3',0);
INSERT INTO "realmctl_journal" VALUES(13,1799064002.0,'reconciler','login','pending','its state is online','Ulla',NULL,'test',NULL,NULL,'{"online": false}','{"online": true}',NULL,'d722721934005ed0fc1b9b80',0);
INSERT INTO "realmctl_journal" VALUES(14,1799064003.25,'reconciler','login','succeeded','its state is online','Brannoc',NULL,'test',NULL,NULL,'{"online": false}','{"online": true}',NULL,'f899123abecbc0592d86d9d4',0);
INSERT INTO "realmctl_journal" VALUES(15,1799064003.25,'reconciler','update','pending','set-up that could only be done in the world','Brannoc',NULL,'test',NULL,NULL,'{"owed": "basics, gear, level, spec"}','{"owed": null}',NULL,'9150093d1275a3d2b11fef94',0);
INSERT INTO "realmctl_journal" VALUES(16,1799064003.5,'reconciler','login','succeeded','the pool is short: its target is 1','Kiljai','horde/temporary','test',NULL,NULL,'{"online": false}','{"online": true}',NULL,'aab3fdee410cf7401ac3b6d3',0);
INSERT INTO "realmctl_journal" VALUES(17,1799064003.5,'reconciler','login','succeeded','its state is online','Ulla',NULL,'test',NULL,NULL,'{"online": false}','{"online": true}',NULL,'d722721934005ed0fc1b9b80',0);
INSERT INTO "realmctl_journal" VALUES(18,1799064003.5,'reconciler','update','pending','set-up that could only be done in the world','Ulla',NULL,'test',NULL,NULL,'{"owed": "basics, gear, level, spec"}','{"owed": null}',NULL,'754143a1e09a104cea035596',0);
INSERT INTO "realmctl_journal" VALUES(19,1799064003.5,'reconciler','update','pending','set-up that could only be done in the world','Kiljai','horde/temporary','test',NULL,NULL,'{"owed": "basics, gear, level, spec"}','{"owed": null}',NULL,'3a01b3cbd1521694c1a30636',0);
INSERT INTO "realmctl_journal" VALUES(20,1799064003.75,'reconciler','update','succeeded','set-up that could only be done in the world','Brannoc',NULL,'test',NULL,NULL,'{"owed": "basics, gear, level, spec"}','{"owed": null}',NULL,'9150093d1275a3d2b11fef94',0);
INSERT INTO "realmctl_journal" VALUES(21,1799064004.0,'reconciler','update','succeeded','set-up that could only be done in the world','Ulla',NULL,'test',NULL,NULL,'{"owed": "basics, gear, level, spec"}','{"owed": null}',NULL,'754143a1e09a104cea035596',0);
INSERT INTO "realmctl_journal" VALUES(22,1799064004.0,'reconciler','update','succeeded','set-up that could only be done in the world','Kiljai','horde/temporary','test',NULL,NULL,'{"owed": "basics, gear, level, spec"}','{"owed": null}',NULL,'3a01b3cbd1521694c1a30636',0);
INSERT INTO "realmctl_journal" VALUES(23,1799064005.0,'reconciler','move','succeeded','it has nothing to do yet','Brannoc',NULL,'test',NULL,NULL,'{"zone": 139}','{"intent": "quest", "zone": 139}',NULL,'0e12e545366855a88e4b0432',1);
INSERT INTO "realmctl_journal" VALUES(24,1799064005.5,'reconciler','move','succeeded','it has nothing to do yet','Kiljai','horde/temporary','test',NULL,NULL,'{"zone": 618}','{"intent": "quest", "zone": 1377}',NULL,'f20561df3b96dfd52259b139',1);
INSERT INTO "realmctl_journal" VALUES(25,1799064006.0,'reconciler','move','succeeded','it has nothing to do yet','Ulla',NULL,'test',NULL,NULL,'{"zone": 14}','{"intent": "rest", "zone": 1637}',NULL,'3101ad341ed2d22201b1f8b7',1);
INSERT INTO "realmctl_journal" VALUES(26,1799064006.0,'reconciler','move','succeeded','its day plan says so','Brannoc',NULL,'test',NULL,NULL,'{"zone": 139}','{"intent": "quest", "zone": 3483}',NULL,'f2e814d15c87c8bb7012a494',1);
INSERT INTO "realmctl_journal" VALUES(27,1799064007.25,'reconciler','revision','succeeded','this revision is now the one enforced',NULL,NULL,'test',NULL,NULL,'{"revision": "test"}','{"revision": "test"}',NULL,NULL,0);
INSERT INTO "realmctl_journal" VALUES(28,1799064007.25,'reconciler','logout','pending','it is to be deleted','Ulla',NULL,'test',NULL,NULL,'{"online": true}','{"online": false}',NULL,'8524f0c41046018f3a0b5a15',0);
INSERT INTO "realmctl_journal" VALUES(29,1799064007.75,'reconciler','logout','succeeded','it is to be deleted','Ulla',NULL,'test',NULL,NULL,'{"online": true}','{"online": false}',NULL,'8524f0c41046018f3a0b5a15',0);
INSERT INTO "realmctl_journal" VALUES(30,1799064007.75,'reconciler','backup','succeeded','it is about to be erased','Ulla',NULL,'test',NULL,NULL,NULL,'{"backup": "8fc859443586", "level": 1}',NULL,NULL,0);
INSERT INTO "realmctl_journal" VALUES(31,1799064007.75,'reconciler','delete','pending','its state is deleted','Ulla',NULL,'test',NULL,NULL,'{"guid": 3, "account": 2, "level": 1}',NULL,NULL,'b32847edfe08dedb9c75adda',0);
INSERT INTO "realmctl_journal" VALUES(32,1799064008.5,'reconciler','delete','succeeded','its state is deleted','Ulla',NULL,'test',NULL,NULL,'{"guid": 3, "account": 2, "level": 1}',NULL,NULL,'b32847edfe08dedb9c75adda',0);
CREATE TABLE realmctl_memories (
	id INTEGER NOT NULL, 
	bot VARCHAR(48) NOT NULL, 
	time DOUBLE NOT NULL, 
	kind VARCHAR(32) NOT NULL, 
	other VARCHAR(64), 
	text TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "realmctl_memories" VALUES(2,'backup:8fc859443586',1799064007.0,'whisper','Zaku','Zaku whispered: hello');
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
INSERT INTO "realmctl_schema" VALUES('2');
CREATE TABLE realmctl_state (
	name VARCHAR(48) NOT NULL, 
	value BLOB NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "realmctl_state" VALUES('realm',X'780115C9310A80300C05D0BB64161729056F93E43758B0169A388977B7AEEF3D54413B254BB61934AB00864C0BB58E32C76BBB4F8EDAAF69E06061FF5D0F1EAC5186AF107A3F493217F2');
INSERT INTO "realmctl_state" VALUES('lock',X'7801AB56CAC8CF49492D52B2522A492D2E513054D2514ACECFCB4B4D2EC9CCCF53B2CA2BCDC9A90500EC6B0CDF');
INSERT INTO "realmctl_state" VALUES('expired_until',X'78013334B7B43031B5343230D03332050012CB02A3');
INSERT INTO "realmctl_state" VALUES('zones',X'7801AB56323150B2AA562A4FCD4CCF2851B232D633A8AD050043A3066A');
INSERT INTO "realmctl_state" VALUES('ordinals',X'7801AB56CAC82F4A49D52F49CD2DC82F4A2CAA54B232AC0500579407CC');
INSERT INTO "realmctl_state" VALUES('bridge',X'78014D90414EC4300C45EF9275858A0483861D4BAE001A459ED6D3094DE2284E5A5588BB63A7456213BFEFFCD8BFFD3619C107EB46F3FAD8190CA96C965D1C50F4CBF9DC9F9EFABE7F78EE4CCA54702828C64FF301733597CE805F6163FBFF4EBA77A299C5263841408B0BC67234286186E228AA361079C56C3A335008104725095450607459F635E0E09885E429EBD5E4E90A5EA13AAF8F5AB537AA6DC4AE3CC2D2CCEAB119E22CC63D5A673C4D2E8A964A5597C879730A09F25FD9547AD85AC21DAE54DEDEB5BDFF0DA10CAB9EF8456D60464FA0913272A1AC01846A3EBE85F74C1C21F19D741127044DC63504D248351D13167203B2B9FCFC027F0C8CAC');
INSERT INTO "realmctl_state" VALUES('applied',X'780115CD3D0E84201040E1BB4C4D010CFFB76160DC65633411D8C67877B57CCDF74EA8EDC37D400276D62146BD58E3AD62258B72DE057699890A666911C9F980A4E352A84A0C5874302A46341A09041CFC6FBDED1BA4135A7DCCF1D202F21CDFFD80B4CD7515D027FDB83CCB37AFEB069092277D');
INSERT INTO "realmctl_state" VALUES('applied_places',X'7801AB56722A4ACCCBCB4F56B2524AD4AB4CCCCDB132B7323451D2510ACDC94944113434058A66E417A5A4EA97A4E616E4172516552214985A199A03E50B8AF24B52934B5253AC1052C656864AB500A9852041');
INSERT INTO "realmctl_state" VALUES('applied_realm',X'78015550CB4E03310CFC979C51953EC48123FFC0055255D6C64A23B2F1CA71170ACABF63EF6E0FDCC69EF1786CF71BDC8CDC32D5E05EF64FC14D44A52956E24A1C718582E3440C7CDF4AE0846213BD771D2A041179E57215E419CA65349B83573AD72C593B110BDC2FD6F63B6F73E9061CB76D237C9B0005ADB1377A62121C04A3363E827B87CF5B7067338C58453D17A9267D65A895069569C13058EAA3EA86026D7153DC2634C14161C1198BE2670B37E9F954A164D98E839418DBF612BFD31355F5560AFCB3379F87FD497113105B1BDC7A84665E067FA83E529EFCEAF085395DED7B47FD42EFEE0F16D2828F');
INSERT INTO "realmctl_state" VALUES('recent',X'78015551417283300CFC8BCF4CC6401C438FFD432F0D998C620BC2D4D88C70D2A619FE5E19C8A13779B55AEDCA4F61AEE03BB46788E22DD7752D0F7B29F5AE50992004374CE2ED78142DE62DB6A89436525D0C13B12E4C616DA951EB8BB55AD9435D56D8E615CA4AE95A822A730395AA21875664E2D9883BD2D407DFF0A6AC1163086EE29A1BD74016D732E23006027A6C4FA00E639A98E799875C008BB4F67A1F91EEE0CE43922924B77BDFC79E118B0E1EE704CB9D4C73DD0DC86EDB06F849048C98803CB5470A114D44CBC0B1119FF0756BC429095AF49135172A3B7D27F03E18A6F183C024D725F38C836951E37A1A31110A2E1DDED1717D48E6468E1F3CB83E6EE1A0EB08A7ED2472C71199F5E11CFC934F3A2FF9FD42F90DFEE5672F57EE37F6DD35DDA9E4BCF32C4EA74CAC192D275A44398FE889D811FFC2C521E38C7070E0DC7CA8F90FC2C8AAD5');
INSERT INTO "realmctl_state" VALUES('control:serial',X'7801B3000000390039');
INSERT INTO "realmctl_state" VALUES('sighting',X'7801AB564A2C51B23234B7B43430333130B0D03332AD050035FD04ED');
CREATE INDEX ix_realmctl_journal_time ON realmctl_journal (time);
CREATE INDEX ix_realmctl_journal_name ON realmctl_journal (name);
CREATE INDEX ix_realmctl_memories_bot ON realmctl_memories (bot);
CREATE INDEX ix_realmctl_operations_open ON realmctl_operations (open);
CREATE INDEX ix_realmctl_backups_name ON realmctl_backups (name);

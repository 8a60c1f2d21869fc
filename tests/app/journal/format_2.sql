-- A journal as format 2 wrote it. Never change this file: every later version must open it.
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE conversations (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            agent TEXT NOT NULL,
            resumable INTEGER NOT NULL
        , title TEXT NOT NULL DEFAULT '', opened REAL NOT NULL DEFAULT 0);
INSERT INTO "conversations" VALUES(1,'agent',1,'A title',1000.0);
CREATE TABLE entries (
            conversation INTEGER NOT NULL REFERENCES conversations,
            offset INTEGER NOT NULL,
            time REAL NOT NULL,
            kind TEXT NOT NULL,
            fields TEXT NOT NULL,
            UNIQUE (conversation, offset)
        );
INSERT INTO "entries" VALUES(1,0,1000.0,'drafted','{"text": "''); DROP TABLE entries; -- \u0000 n\u00e9 \u4f60\u597d \ud83d\ude00"}');
INSERT INTO "entries" VALUES(1,1,1001.0,'queued','{"turn": 1, "text": "''); DROP TABLE entries; -- \u0000 n\u00e9 \u4f60\u597d \ud83d\ude00", "origin": "voice", "from_text_box": true}');
INSERT INTO "entries" VALUES(1,2,1002.0,'heard','{"turn": 1, "text": "''); DROP TABLE entries; -- \u0000 n\u00e9 \u4f60\u597d \ud83d\ude00", "origin": "voice", "raw": "raw"}');
INSERT INTO "entries" VALUES(1,3,1003.0,'bookmark','{"keeper": "agent", "token": "token"}');
INSERT INTO "entries" VALUES(1,4,1004.0,'thought','{"turn": 1, "text": "Hm."}');
INSERT INTO "entries" VALUES(1,5,1005.0,'wrote','{"turn": 1, "keep": 0, "text": "Do"}');
INSERT INTO "entries" VALUES(1,6,1006.0,'plan','{"turn": 1, "plan": {"steps": [["Look", "completed"]]}}');
INSERT INTO "entries" VALUES(1,7,1007.0,'tool_call','{"turn": 1, "call": "call", "name": "edit", "arguments": "{}", "diff": "+new"}');
INSERT INTO "entries" VALUES(1,8,1008.0,'approval','{"approval": 2, "name": "edit", "arguments": "{}", "text": "May I?", "turn": 1, "job": null}');
INSERT INTO "entries" VALUES(1,9,1009.0,'decision','{"approval": 2, "verdict": "always"}');
INSERT INTO "entries" VALUES(1,10,1010.0,'tool_result','{"turn": 1, "call": "call", "ok": true, "output": "ok"}');
INSERT INTO "entries" VALUES(1,11,1011.0,'notice','{"text": "Working on it.", "turn": 1}');
INSERT INTO "entries" VALUES(1,12,1012.0,'colleague','{"name": "coder"}');
INSERT INTO "entries" VALUES(1,13,1013.0,'job','{"job": 3, "status": "queued", "detail": "Search"}');
INSERT INTO "entries" VALUES(1,14,1014.0,'reply','{"turn": 1, "text": "Done. More?", "question": "More?"}');
INSERT INTO "entries" VALUES(1,15,1015.0,'speech','{"turn": 1, "text": "Done.", "pronounced": "Done.", "source": "authored", "queue": "foreground", "remark": ""}');
INSERT INTO "entries" VALUES(1,16,1016.0,'timing','{"turn": 1, "transcript": 400, "admission": null, "request": null, "first_notice": null, "reply_end": null, "speech_request": null, "first_sound": 700}');
INSERT INTO "entries" VALUES(1,17,1017.0,'played','{"turn": 1, "delivery": "heard"}');
INSERT INTO "entries" VALUES(1,18,1018.0,'note','{"note": 4, "job": 3, "text": "Found."}');
INSERT INTO "entries" VALUES(1,19,1019.0,'began','{"turn": 5, "origin": "wake", "notes": [4]}');
INSERT INTO "entries" VALUES(1,20,1020.0,'failed','{"turn": 5, "reason": "It broke."}');
INSERT INTO "entries" VALUES(1,21,1021.0,'retried','{"turn": 5}');
INSERT INTO "entries" VALUES(1,22,1022.0,'command','{"command": "stop"}');
INSERT INTO "entries" VALUES(1,23,1023.0,'heard','{"turn": 6, "text": "Half", "origin": "voice", "raw": ""}');
INSERT INTO "entries" VALUES(1,24,1024.0,'stopped','{"turn": 6}');
INSERT INTO "entries" VALUES(1,25,1025.0,'reopened','{"turn": 6}');
INSERT INTO "entries" VALUES(1,26,1026.0,'queued','{"turn": 7, "text": "Half and half", "origin": "voice", "from_text_box": false}');
INSERT INTO "entries" VALUES(1,27,1027.0,'withdrawn','{"turn": 7}');
INSERT INTO "entries" VALUES(1,28,1028.0,'began','{"turn": 8, "origin": "ask", "notes": []}');
INSERT INTO "entries" VALUES(1,29,1029.0,'answer','{"turn": 8, "text": null}');
CREATE TABLE unscrubbed (conversation INTEGER NOT NULL);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('conversations',1);
COMMIT;

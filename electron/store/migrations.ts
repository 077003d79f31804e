/** No earlier version was ever released. */
export const FIRST_VERSION = 7

/** The first makes a new database, and each of the others the next version. Once released, none ever changes. */
export const MIGRATIONS = [
  `
  CREATE TABLE runs (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    workspace TEXT NOT NULL,
    workflow TEXT NOT NULL,
    status TEXT NOT NULL,
    owner TEXT,
    started INTEGER NOT NULL,
    ended INTEGER,
    wake_at INTEGER,
    progress TEXT NOT NULL,
    head TEXT NOT NULL,
    crashes INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX runs_by_workspace ON runs (workspace, key);
  CREATE INDEX runs_by_workflow ON runs (workspace, workflow, key);
  CREATE INDEX runs_by_status ON runs (status, ended);
  CREATE INDEX runs_by_wake ON runs (wake_at) WHERE wake_at IS NOT NULL;

  CREATE TABLE events (
    run INTEGER NOT NULL,
    number INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (run, number)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE large_values (hash TEXT PRIMARY KEY, start TEXT NOT NULL, body TEXT NOT NULL) STRICT;

  CREATE TABLE signals (key INTEGER PRIMARY KEY AUTOINCREMENT, run INTEGER NOT NULL, body TEXT NOT NULL) STRICT;

  CREATE TABLE tasks (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    run INTEGER NOT NULL,
    summary TEXT NOT NULL,
    content TEXT NOT NULL
  ) STRICT;

  CREATE TABLE streams (run INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT;

  CREATE TABLE approvals (workspace TEXT NOT NULL, effect TEXT NOT NULL, PRIMARY KEY (workspace, effect)) STRICT;

  CREATE TABLE drafts (file TEXT PRIMARY KEY, text TEXT NOT NULL, base TEXT NOT NULL) STRICT;

  CREATE TABLE memory (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

  CREATE TABLE large_uses (run INTEGER NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (run, hash)) STRICT, WITHOUT ROWID;
  CREATE INDEX large_uses_by_hash ON large_uses (hash);

  CREATE TABLE chats (id TEXT PRIMARY KEY, workspace TEXT NOT NULL, title TEXT NOT NULL, updated INTEGER NOT NULL) STRICT;

  CREATE TABLE chat_turns (
    key INTEGER PRIMARY KEY,
    chat TEXT NOT NULL,
    run TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL,
    inputs TEXT NOT NULL
  ) STRICT;
  CREATE INDEX chat_turns_by_chat ON chat_turns (chat, key);

  CREATE TABLE chat_drafts (
    workspace TEXT NOT NULL,
    chat TEXT NOT NULL,
    body TEXT NOT NULL,
    updated INTEGER NOT NULL,
    PRIMARY KEY (workspace, chat)
  ) STRICT;

  CREATE TABLE workers (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace TEXT NOT NULL,
    name TEXT NOT NULL,
    enabled INTEGER NOT NULL,
    approved TEXT NOT NULL,
    since INTEGER NOT NULL,
    notice TEXT,
    noticed INTEGER,
    UNIQUE (workspace, name)
  ) STRICT;

  CREATE TABLE worker_runs (key INTEGER PRIMARY KEY, worker INTEGER NOT NULL, run TEXT NOT NULL, late INTEGER NOT NULL) STRICT;
  CREATE INDEX worker_runs_by_worker ON worker_runs (worker, key);

  CREATE TABLE worker_misses (
    key INTEGER PRIMARY KEY,
    worker INTEGER NOT NULL,
    time INTEGER NOT NULL,
    count INTEGER NOT NULL,
    reason TEXT NOT NULL
  ) STRICT;

  CREATE TABLE worker_files (
    worker INTEGER NOT NULL,
    path TEXT NOT NULL,
    version TEXT NOT NULL,
    PRIMARY KEY (worker, path)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE worker_outputs (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    worker INTEGER NOT NULL,
    path TEXT NOT NULL,
    run TEXT NOT NULL,
    UNIQUE (worker, path, run)
  ) STRICT;

  CREATE TABLE pins (
    key INTEGER PRIMARY KEY,
    workspace TEXT NOT NULL,
    workflow TEXT NOT NULL,
    step TEXT NOT NULL,
    preview TEXT NOT NULL,
    at INTEGER NOT NULL,
    output TEXT NOT NULL
  ) STRICT;
  CREATE INDEX pins_by_workflow ON pins (workspace, workflow);

  CREATE TABLE composer_spend (
    workspace TEXT NOT NULL,
    day TEXT NOT NULL,
    dollars REAL NOT NULL,
    unpriced INTEGER NOT NULL,
    PRIMARY KEY (workspace, day)
  ) STRICT;
  `,
  `
  ALTER TABLE worker_files ADD COLUMN identity TEXT;
  ALTER TABLE worker_files ADD COLUMN digest TEXT;

  CREATE TABLE worker_successes (
    worker INTEGER NOT NULL,
    workflow TEXT NOT NULL,
    started INTEGER NOT NULL,
    PRIMARY KEY (worker, workflow)
  ) STRICT, WITHOUT ROWID;

  -- A worker with no success of its own on record keeps the one that it would have been given: its workflow's.
  INSERT INTO worker_successes
  SELECT workers.key, workflow, coalesce(max(started) FILTER (WHERE head ->> '$.worker' = name), max(started))
  FROM workers JOIN runs USING (workspace) JOIN events ON events.run = runs.key AND number = 0
  WHERE status = 'done' AND instr(approved, '/' || workflow || '.flow.yaml"')
    AND iif(json_valid(body) AND json_valid(head), coalesce(body -> '$.pins', body -> '$.until', body -> '$.file') IS NULL, 0)
  GROUP BY workers.key, workflow;

  CREATE TABLE workspaces (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    folder TEXT NOT NULL UNIQUE,
    identity TEXT,
    former TEXT NOT NULL DEFAULT '[]'
  ) STRICT;

  INSERT INTO workspaces (folder)
  SELECT workspace FROM runs UNION SELECT workspace FROM workers UNION SELECT workspace FROM approvals
  UNION SELECT workspace FROM pins UNION SELECT workspace FROM chats
  UNION SELECT recent.value FROM memory, json_each(memory.value) AS recent WHERE name = 'recentWorkspaces';

  ALTER TABLE tasks ADD COLUMN draft TEXT;
  CREATE INDEX tasks_missing ON tasks (run) WHERE instr(summary, '"kind":"missing"');

  CREATE TABLE state_values (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace TEXT NOT NULL,
    workflow TEXT NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    updated INTEGER NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (workspace, workflow, kind, name)
  ) STRICT;
  CREATE TRIGGER files_of_removed_value AFTER DELETE ON state_values BEGIN
    DELETE FROM file_uses WHERE holder = 'state ' || OLD.key;
  END;

  -- First is the lineage of the run that began the list.
  CREATE TABLE state_lists (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace TEXT NOT NULL,
    workflow TEXT NOT NULL,
    step TEXT NOT NULL,
    updated INTEGER NOT NULL,
    first TEXT NOT NULL
  ) STRICT;
  CREATE INDEX state_lists_by_workflow ON state_lists (workspace, workflow);

  -- The holder is the run that has claimed an item, at the step with that path. One with none is dealt with.
  CREATE TABLE state_items (
    list INTEGER NOT NULL,
    item TEXT NOT NULL,
    lineage TEXT NOT NULL,
    holder TEXT,
    path TEXT,
    PRIMARY KEY (list, item)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX state_items_held ON state_items (holder) WHERE holder IS NOT NULL;
  CREATE TRIGGER items_of_removed_list AFTER DELETE ON state_lists BEGIN
    DELETE FROM state_items WHERE list = OLD.key;
  END;

  CREATE TABLE file_uses (
    holder TEXT NOT NULL,
    hash TEXT NOT NULL,
    since INTEGER NOT NULL,
    PRIMARY KEY (holder, hash)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX file_uses_by_hash ON file_uses (hash);
  CREATE TRIGGER files_of_removed_run AFTER DELETE ON runs BEGIN
    DELETE FROM file_uses WHERE holder = 'run ' || OLD.id;
  END;
  CREATE TRIGGER files_of_removed_pin AFTER DELETE ON pins BEGIN
    DELETE FROM file_uses WHERE holder = 'pin ' || OLD.key;
  END;

  CREATE TABLE versions (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace TEXT NOT NULL,
    workflow TEXT NOT NULL,
    at INTEGER NOT NULL,
    origin TEXT NOT NULL,
    text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX versions_by_workflow ON versions (workspace, workflow);

  CREATE TABLE renames (
    key INTEGER PRIMARY KEY,
    workspace TEXT NOT NULL,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    old TEXT NOT NULL,
    new TEXT NOT NULL
  ) STRICT;
  CREATE INDEX renames_by_time ON renames (workspace, at);

  CREATE TABLE saves (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    file TEXT NOT NULL,
    kind TEXT NOT NULL,
    start INTEGER,
    before TEXT,
    after TEXT,
    outcome TEXT,
    bytes BLOB
  ) STRICT;
  CREATE INDEX saves_by_file ON saves (file);
  CREATE INDEX saves_unsettled ON saves (file) WHERE outcome IS NULL;

  -- Upto counts the bytes that have been kept so far, so the oldest are found with no sum.
  CREATE TABLE kept_contents (
    upto INTEGER PRIMARY KEY,
    run TEXT NOT NULL,
    hash TEXT NOT NULL,
    bytes BLOB NOT NULL,
    UNIQUE (run, hash)
  ) STRICT;

  -- One that is not settled stays, so that the next save to its file takes half a row out.
  CREATE TRIGGER saves_of_removed_run AFTER DELETE ON runs BEGIN
    DELETE FROM saves WHERE id > OLD.id || ' ' AND id < OLD.id || '!' AND outcome IS NOT NULL;
    DELETE FROM kept_contents WHERE run = OLD.id;
  END;

  -- What lists ask of a run, as run-marks.ts reads it. A rerun's family is the run that they all began with.
  ALTER TABLE runs ADD COLUMN quiet INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE runs ADD COLUMN aside TEXT;
  ALTER TABLE runs ADD COLUMN family TEXT;
  ALTER TABLE runs ADD COLUMN cause TEXT;
  ALTER TABLE runs ADD COLUMN dismissed INTEGER NOT NULL DEFAULT 0;

  UPDATE runs SET aside = iif(coalesce(body -> '$.pins', body -> '$.until') IS NULL, 'elsewhere', 'test') FROM events
  WHERE events.run = runs.key AND number = 0
    AND iif(json_valid(body), coalesce(body -> '$.pins', body -> '$.until', body -> '$.file', body -> '$.history') IS NOT NULL, 0);

  -- At first each has the run that it went on from, so that the index leads from a run to its reruns.
  UPDATE runs SET family = head ->> 'rerun_of' WHERE iif(json_valid(head), head ->> 'rerun_of', NULL) IS NOT NULL;
  CREATE INDEX runs_by_quiet ON runs (workspace, quiet, key, workflow, started, aside);
  CREATE INDEX runs_by_family ON runs (family, key) WHERE family IS NOT NULL;
  WITH RECURSIVE families (id, first) AS (
    SELECT id, family FROM runs WHERE family IS NOT NULL
      AND NOT EXISTS (SELECT 1 FROM runs AS earlier WHERE earlier.id = runs.family AND earlier.family IS NOT NULL)
    UNION ALL SELECT runs.id, first FROM families CROSS JOIN runs ON runs.family = families.id)
  UPDATE runs SET family = first FROM families WHERE families.id = runs.id;

  -- Failures had no codes, so they are told apart by the step alone.
  UPDATE runs SET cause = 'other ' || coalesce((
    SELECT substr(path, 1, instr(replace(path, '@', '[') || '[', '[') - 1)
    FROM (SELECT iif(json_valid(body), body ->> 'path', NULL) AS path FROM events
      WHERE events.run = runs.key AND instr(body, '"type":"step.failed"') ORDER BY number DESC LIMIT 1)), '')
  WHERE status = 'failed';

  UPDATE runs SET cause = iif(items, 'failed_items ', 'warning '),
    head = json_patch(head, json_object('failed_items', nullif(items, 0), 'warnings', nullif(warnings, 0)))
  FROM (
    SELECT run, count(*) FILTER (WHERE body ->> 'type' = 'step.failed' AND body ->> 'path' GLOB '*]') AS items,
      count(*) FILTER (WHERE body ->> '$.note.kind' = 'warning') AS warnings
    FROM events WHERE iif(instr(body, '"step.failed"') OR instr(body, '"kind":"warning"'), json_valid(body), 0) GROUP BY run) AS flaws
  WHERE flaws.run = runs.key AND items + warnings > 0 AND status = 'done' AND json_valid(head);

  -- What went wrong more than two weeks before the last run is no news.
  UPDATE runs SET dismissed = 1 WHERE cause IS NOT NULL AND started < (SELECT max(started) - 14 * 86400000 FROM runs);

  CREATE INDEX runs_by_cause ON runs (workspace, workflow, cause, key, family, id)
    WHERE cause IS NOT NULL AND dismissed = 0 AND aside IS NULL;
  CREATE INDEX tasks_budget ON tasks (run) WHERE instr(summary, '"kind":"budget"');

  CREATE TABLE spend (
    workspace TEXT NOT NULL,
    day TEXT NOT NULL,
    workflow TEXT NOT NULL,
    dollars REAL NOT NULL,
    unpriced INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX spend_by_day ON spend (workspace, day, workflow);
  INSERT INTO spend
  SELECT workspace, date(started / 1000, 'unixepoch', 'localtime') AS day, workflow,
    total(coalesce(progress ->> '$.usage.cost_usd', progress ->> '$.usage.cost_at_least_usd')) AS dollars,
    sum(progress ->> '$.usage.cost_usd' IS NULL) AS unpriced
  FROM runs WHERE json_valid(progress) GROUP BY workspace, day, workflow HAVING dollars > 0 OR unpriced > 0
  UNION ALL SELECT workspace, day, 'Composer', dollars, unpriced FROM composer_spend;
  DROP TABLE composer_spend;

  CREATE TABLE failures (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace TEXT NOT NULL,
    run TEXT,
    worker TEXT,
    notice TEXT,
    about TEXT,
    unstarted INTEGER
  ) STRICT;
  CREATE INDEX failures_by_run ON failures (run);
  CREATE TRIGGER failure_of_removed_run AFTER DELETE ON runs BEGIN
    DELETE FROM failures WHERE run = OLD.id;
  END;

  CREATE TABLE inbox (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    feed TEXT NOT NULL,
    id TEXT NOT NULL,
    at INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (feed, id)
  ) STRICT;
  CREATE INDEX inbox_by_time ON inbox (at);

  CREATE TABLE phone_tasks (
    task TEXT PRIMARY KEY,
    code TEXT NOT NULL,
    buttons TEXT NOT NULL,
    at INTEGER NOT NULL,
    message TEXT
  ) STRICT;

  -- A large value with an empty body has it here, each part compressed with Brotli.
  CREATE TABLE large_parts (
    hash TEXT NOT NULL,
    number INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (hash, number)
  ) STRICT;
  CREATE TRIGGER parts_of_removed_value AFTER DELETE ON large_values BEGIN
    DELETE FROM large_parts WHERE hash = OLD.hash;
  END;
  `,
]

export const LATEST_VERSION = FIRST_VERSION + MIGRATIONS.length - 1

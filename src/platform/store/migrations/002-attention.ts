export const attention = `
ALTER TABLE agents ADD COLUMN diagnosis TEXT NOT NULL DEFAULT 'healthy';
ALTER TABLE agents ADD COLUMN diagnosis_since TEXT;
ALTER TABLE agents ADD COLUMN concern TEXT;
ALTER TABLE agents ADD COLUMN intent_since TEXT;
ALTER TABLE agents ADD COLUMN retry_at TEXT;
ALTER TABLE agents ADD COLUMN muted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE agents ADD COLUMN role TEXT NOT NULL DEFAULT 'worker';
ALTER TABLE agents ADD COLUMN profile_heartbeat TEXT NOT NULL DEFAULT '{}';
UPDATE agents SET diagnosis = 'child_exited' WHERE state = 'failed';
ALTER TABLE runs ADD COLUMN signal TEXT;

CREATE TABLE messages (
  id TEXT PRIMARY KEY,
  agent_id TEXT NOT NULL REFERENCES agents (id),
  request_id TEXT,
  kind TEXT NOT NULL,
  topic TEXT,
  sender TEXT NOT NULL,
  body TEXT NOT NULL,
  status TEXT NOT NULL,
  reason TEXT NOT NULL,
  run_id TEXT,
  settled INTEGER NOT NULL,
  fate_unknown INTEGER NOT NULL,
  created_at TEXT NOT NULL,
  sent_at TEXT,
  UNIQUE (agent_id, request_id)
) STRICT;
CREATE INDEX messages_unsettled ON messages (agent_id) WHERE settled = 0;

CREATE TABLE loops (
  id TEXT PRIMARY KEY,
  project TEXT NOT NULL,
  agent_id TEXT REFERENCES agents (id),
  body TEXT NOT NULL,
  interval_secs INTEGER NOT NULL,
  next_at TEXT NOT NULL
) STRICT;

CREATE TABLE choices (
  id TEXT PRIMARY KEY,
  agent_id TEXT NOT NULL REFERENCES agents (id),
  source TEXT NOT NULL,
  key TEXT NOT NULL,
  kind TEXT NOT NULL,
  question TEXT NOT NULL,
  detail TEXT,
  options TEXT NOT NULL,
  takes_text INTEGER NOT NULL,
  status TEXT NOT NULL,
  outcome TEXT,
  created_at TEXT NOT NULL
) STRICT;
CREATE INDEX choices_open ON choices (agent_id) WHERE status = 'open';

CREATE TABLE allow_rules (
  id TEXT PRIMARY KEY,
  project TEXT NOT NULL,
  command TEXT NOT NULL,
  uses INTEGER NOT NULL,
  created_at TEXT NOT NULL,
  UNIQUE (project, command)
) STRICT;

CREATE TABLE usage (
  agent_id TEXT NOT NULL REFERENCES agents (id),
  key TEXT NOT NULL,
  day TEXT NOT NULL,
  model TEXT NOT NULL,
  input INTEGER NOT NULL,
  output INTEGER NOT NULL,
  cache_read INTEGER NOT NULL,
  cache_write INTEGER NOT NULL,
  cost REAL,
  PRIMARY KEY (agent_id, key)
) STRICT;
CREATE INDEX usage_by_day ON usage (day);

CREATE TABLE transcripts (
  agent_id TEXT PRIMARY KEY REFERENCES agents (id),
  path TEXT NOT NULL,
  cursor TEXT NOT NULL,
  context TEXT
) STRICT;

CREATE TABLE allowances (scope TEXT PRIMARY KEY, usd REAL NOT NULL) STRICT;

CREATE TABLE heartbeats (
  id TEXT PRIMARY KEY,
  enabled INTEGER,
  counted_from TEXT,
  last_at TEXT,
  last_outcome TEXT
) STRICT;

CREATE TABLE remedies (
  id TEXT PRIMARY KEY,
  agent_id TEXT NOT NULL REFERENCES agents (id),
  diagnosis TEXT NOT NULL,
  step TEXT NOT NULL,
  outcome TEXT,
  at TEXT NOT NULL
) STRICT;
CREATE INDEX remedies_by_agent ON remedies (agent_id);

CREATE TABLE incidents (
  id TEXT PRIMARY KEY,
  provider TEXT NOT NULL UNIQUE,
  course TEXT NOT NULL,
  opened_at TEXT NOT NULL
) STRICT
`;

export const landing = `
ALTER TABLE checkouts ADD COLUMN restore_point TEXT;
ALTER TABLE checkouts ADD COLUMN looked_at TEXT;
ALTER TABLE checkouts ADD COLUMN landed TEXT NOT NULL DEFAULT '[]';
ALTER TABLE checkouts ADD COLUMN upstream TEXT;
ALTER TABLE checkouts ADD COLUMN pruned_at TEXT;
UPDATE checkouts SET restore_point = last_checkpoint;

ALTER TABLE checkpoints ADD COLUMN turn INTEGER;
ALTER TABLE checkpoints ADD COLUMN changes TEXT;

ALTER TABLE agents ADD COLUMN recovery TEXT;
ALTER TABLE agents ADD COLUMN completion TEXT;

CREATE TABLE seen_files (
  checkout_id TEXT NOT NULL REFERENCES checkouts (id),
  path TEXT NOT NULL,
  version TEXT NOT NULL,
  PRIMARY KEY (checkout_id, path)
) STRICT;

CREATE TABLE comments (
  id TEXT PRIMARY KEY,
  agent_id TEXT NOT NULL REFERENCES agents (id),
  path TEXT NOT NULL,
  line INTEGER NOT NULL,
  side TEXT NOT NULL,
  quote TEXT NOT NULL,
  body TEXT NOT NULL,
  message_id TEXT REFERENCES messages (id),
  created_at TEXT NOT NULL
) STRICT;
CREATE INDEX comments_by_agent ON comments (agent_id);

CREATE TABLE landings (
  id TEXT PRIMARY KEY,
  agent_id TEXT NOT NULL REFERENCES agents (id),
  request_id TEXT,
  queue TEXT NOT NULL,
  place INTEGER NOT NULL,
  mode TEXT NOT NULL,
  ends_agent INTEGER NOT NULL,
  asked_by TEXT NOT NULL,
  message TEXT,
  head TEXT NOT NULL,
  attempt INTEGER NOT NULL,
  status TEXT NOT NULL,
  reason TEXT NOT NULL,
  cause TEXT,
  files TEXT NOT NULL,
  onto TEXT,
  commit_id TEXT,
  pull_request TEXT,
  status_before_discard TEXT,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  UNIQUE (agent_id, request_id)
) STRICT;
CREATE INDEX landings_by_status ON landings (status)
`;

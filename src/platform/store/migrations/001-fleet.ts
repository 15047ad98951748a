export const fleet = `
CREATE TABLE feed (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  at TEXT NOT NULL,
  node TEXT NOT NULL,
  kind TEXT NOT NULL,
  agent_id TEXT,
  project TEXT,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX feed_by_agent ON feed (agent_id);
CREATE INDEX feed_by_project ON feed (project);

CREATE TABLE requests (
  id TEXT PRIMARY KEY,
  operation TEXT NOT NULL,
  outcome TEXT NOT NULL,
  at TEXT NOT NULL
) STRICT;
CREATE INDEX requests_by_age ON requests (at);

CREATE TABLE projects (
  id TEXT PRIMARY KEY,
  remote TEXT NOT NULL,
  path TEXT,
  source TEXT NOT NULL,
  trusted INTEGER NOT NULL,
  shared_max_agents INTEGER,
  created_at TEXT NOT NULL
) STRICT;

CREATE TABLE checkouts (
  id TEXT PRIMARY KEY,
  type TEXT NOT NULL,
  folder TEXT NOT NULL,
  canonical TEXT NOT NULL,
  remote TEXT NOT NULL,
  source_path TEXT,
  branch TEXT NOT NULL,
  target TEXT NOT NULL,
  base_commit TEXT,
  last_checkpoint TEXT,
  files_changed INTEGER,
  lines_added INTEGER,
  lines_removed INTEGER
) STRICT;

CREATE TABLE checkpoints (
  checkout_id TEXT NOT NULL REFERENCES checkouts (id),
  number INTEGER NOT NULL,
  commit_id TEXT NOT NULL,
  reason TEXT NOT NULL,
  at TEXT NOT NULL,
  PRIMARY KEY (checkout_id, number)
) STRICT;

CREATE TABLE agents (
  id TEXT PRIMARY KEY,
  request_id TEXT UNIQUE,
  node TEXT NOT NULL,
  project TEXT NOT NULL,
  name TEXT NOT NULL,
  type TEXT NOT NULL,
  profile TEXT NOT NULL,
  model TEXT,
  goal TEXT NOT NULL,
  launch_settings TEXT NOT NULL,
  placement_reason TEXT NOT NULL,
  checkout_id TEXT NOT NULL REFERENCES checkouts (id),
  state TEXT NOT NULL,
  reason TEXT NOT NULL,
  state_since TEXT NOT NULL,
  intent TEXT,
  activity TEXT NOT NULL,
  question TEXT,
  note TEXT,
  warnings TEXT NOT NULL,
  run_id TEXT,
  port INTEGER,
  session_id TEXT,
  transcript TEXT,
  failure_cause TEXT,
  last_output TEXT,
  resume_on_up INTEGER NOT NULL,
  created_at TEXT NOT NULL
) STRICT;
CREATE INDEX agents_by_state ON agents (state);
CREATE INDEX agents_by_name ON agents (project, name);
CREATE INDEX agents_by_checkout ON agents (checkout_id);
CREATE INDEX agents_with_intent ON agents (intent) WHERE intent IS NOT NULL;

CREATE TABLE runs (
  id TEXT PRIMARY KEY,
  agent_id TEXT NOT NULL REFERENCES agents (id),
  number INTEGER NOT NULL,
  kind TEXT NOT NULL,
  phase TEXT NOT NULL,
  token_hash TEXT UNIQUE,
  pane TEXT,
  pid INTEGER,
  exit_code INTEGER,
  reported_at TEXT,
  requested_at TEXT NOT NULL,
  launched_at TEXT,
  ready_at TEXT,
  ended_at TEXT,
  UNIQUE (agent_id, number)
) STRICT;
CREATE INDEX runs_by_phase ON runs (phase)
`;

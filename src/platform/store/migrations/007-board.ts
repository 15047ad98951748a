export const board = `
CREATE TABLE beads (
  key INTEGER PRIMARY KEY,
  project TEXT NOT NULL,
  id TEXT NOT NULL COLLATE NOCASE,
  title TEXT NOT NULL,
  description TEXT NOT NULL,
  priority INTEGER NOT NULL,
  labels TEXT NOT NULL,
  status TEXT NOT NULL,
  queue TEXT NOT NULL,
  previous_queue TEXT,
  entered INTEGER NOT NULL,
  offered INTEGER NOT NULL,
  blockers INTEGER NOT NULL,
  assignee TEXT,
  holder_id TEXT REFERENCES agents (id),
  fence INTEGER NOT NULL,
  claimed_at TEXT,
  agent_id TEXT REFERENCES agents (id),
  head TEXT,
  work_queue TEXT,
  was_tested INTEGER NOT NULL,
  landed_commit TEXT,
  outcome TEXT,
  source TEXT,
  extra TEXT,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  closed_at TEXT,
  UNIQUE (id, project)
) STRICT;
CREATE UNIQUE INDEX beads_by_source ON beads (project, source) WHERE source IS NOT NULL;
CREATE INDEX beads_by_queue ON beads (project, queue, status, priority, key);
CREATE INDEX beads_closed ON beads (project, queue, closed_at) WHERE status = 'closed';
CREATE INDEX beads_ready ON beads (project, priority, key) WHERE status = 'open' AND blockers = 0;
CREATE INDEX beads_ready_by_queue ON beads (project, queue, priority, key) WHERE status = 'open' AND blockers = 0;
CREATE INDEX beads_by_holder ON beads (holder_id) WHERE holder_id IS NOT NULL;
CREATE INDEX beads_by_agent ON beads (agent_id) WHERE agent_id IS NOT NULL;
CREATE INDEX beads_by_age ON beads (project, updated_at);

CREATE TABLE bead_counts (
  project TEXT NOT NULL,
  queue TEXT NOT NULL,
  status TEXT NOT NULL,
  blocked INTEGER NOT NULL,
  count INTEGER NOT NULL,
  PRIMARY KEY (project, queue, status, blocked)
) STRICT;
CREATE TRIGGER count_new_bead AFTER INSERT ON beads BEGIN
  INSERT INTO bead_counts VALUES (new.project, new.queue, new.status, new.blockers > 0, 1)
  ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER count_changed_bead AFTER UPDATE OF queue, status, blockers ON beads BEGIN
  UPDATE bead_counts SET count = count - 1
  WHERE (project, queue, status, blocked) = (old.project, old.queue, old.status, old.blockers > 0);
  INSERT INTO bead_counts VALUES (new.project, new.queue, new.status, new.blockers > 0, 1)
  ON CONFLICT DO UPDATE SET count = count + 1;
END;

CREATE TABLE bead_dependencies (
  bead INTEGER NOT NULL REFERENCES beads (key),
  needs INTEGER NOT NULL REFERENCES beads (key),
  PRIMARY KEY (bead, needs)
) STRICT;
CREATE INDEX bead_dependents ON bead_dependencies (needs);

CREATE TABLE bead_events (
  seq INTEGER PRIMARY KEY,
  bead INTEGER NOT NULL REFERENCES beads (key),
  request_id TEXT,
  at TEXT NOT NULL,
  kind TEXT NOT NULL,
  actor TEXT NOT NULL,
  queue TEXT NOT NULL,
  text TEXT NOT NULL,
  result TEXT,
  commit_id TEXT,
  on_stand INTEGER NOT NULL
) STRICT;
CREATE INDEX bead_events_by_bead ON bead_events (bead);
CREATE INDEX bead_events_by_request ON bead_events (request_id) WHERE request_id IS NOT NULL;

ALTER TABLE agents ADD COLUMN team_role TEXT;
ALTER TABLE agents ADD COLUMN bead INTEGER REFERENCES beads (key);
ALTER TABLE agents ADD COLUMN lost_bead INTEGER REFERENCES beads (key);
ALTER TABLE agents ADD COLUMN driver TEXT;
CREATE INDEX agents_by_role ON agents (project, team_role) WHERE team_role IS NOT NULL;
ALTER TABLE runs ADD COLUMN prompt TEXT;

CREATE TABLE role_letters (
  id INTEGER PRIMARY KEY,
  project TEXT NOT NULL,
  role TEXT NOT NULL,
  request_id TEXT UNIQUE,
  sender TEXT NOT NULL,
  body TEXT NOT NULL,
  created_at TEXT NOT NULL,
  read_at TEXT
) STRICT;
CREATE INDEX role_letters_by_role ON role_letters (project, role, read_at);

CREATE TABLE role_wakes (
  id TEXT PRIMARY KEY REFERENCES agents (id),
  run_id TEXT NOT NULL,
  offered INTEGER NOT NULL,
  letter INTEGER NOT NULL,
  at TEXT NOT NULL
) STRICT;

CREATE TABLE role_conversations (
  agent_id TEXT NOT NULL REFERENCES agents (id),
  role TEXT NOT NULL,
  tool TEXT NOT NULL,
  session_id TEXT,
  transcript TEXT,
  instructions_hash TEXT NOT NULL,
  PRIMARY KEY (agent_id, role)
) STRICT;

CREATE TABLE turns (
  id TEXT PRIMARY KEY REFERENCES runs (id),
  project TEXT NOT NULL,
  role TEXT NOT NULL,
  tool TEXT NOT NULL,
  agent_id TEXT NOT NULL REFERENCES agents (id),
  bead INTEGER REFERENCES beads (key),
  fence INTEGER,
  letter INTEGER,
  cause TEXT NOT NULL,
  status TEXT NOT NULL,
  detail TEXT,
  escalated INTEGER NOT NULL,
  has_log INTEGER NOT NULL,
  started_at TEXT NOT NULL,
  heartbeat_at TEXT NOT NULL,
  ended_at TEXT
) STRICT;
CREATE INDEX turns_by_role ON turns (project, role) WHERE has_log = 1;
CREATE INDEX turns_by_agent ON turns (agent_id);
CREATE INDEX turns_running ON turns (project, role) WHERE ended_at IS NULL
`;

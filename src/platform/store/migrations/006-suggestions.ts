export const suggestions = `
CREATE TABLE suggestion_sets (
  id TEXT PRIMARY KEY,
  node TEXT NOT NULL,
  scope TEXT NOT NULL,
  prompt TEXT,
  model TEXT,
  notes TEXT NOT NULL,
  cwd TEXT NOT NULL,
  created_at TEXT NOT NULL
) STRICT;

CREATE TABLE suggestions (
  id TEXT PRIMARY KEY,
  set_id TEXT NOT NULL REFERENCES suggestion_sets (id),
  number INTEGER NOT NULL,
  name TEXT NOT NULL,
  reason TEXT NOT NULL,
  type TEXT NOT NULL,
  args TEXT,
  script TEXT,
  command TEXT NOT NULL,
  allow_multiple_runs INTEGER NOT NULL,
  parse_error TEXT,
  subject TEXT,
  dismissed INTEGER NOT NULL,
  edited_from TEXT,
  UNIQUE (set_id, number)
) STRICT;

CREATE TABLE suggestion_runs (
  id TEXT PRIMARY KEY,
  set_id TEXT NOT NULL REFERENCES suggestion_sets (id),
  item_id TEXT NOT NULL REFERENCES suggestions (id),
  number INTEGER NOT NULL,
  request_id TEXT,
  status TEXT NOT NULL,
  reason TEXT NOT NULL,
  cancel_reason TEXT,
  exit_code INTEGER,
  size TEXT NOT NULL,
  pane TEXT,
  started_at TEXT NOT NULL,
  ended_at TEXT,
  UNIQUE (item_id, number)
) STRICT;

CREATE INDEX live_suggestion_runs ON suggestion_runs (status) WHERE status = 'running'
`;

export const children = `
ALTER TABLE agents ADD COLUMN parent_id TEXT REFERENCES agents (id);
ALTER TABLE agents ADD COLUMN child_policy TEXT;
CREATE INDEX agents_by_parent ON agents (parent_id) WHERE parent_id IS NOT NULL
`;

export const lifecycle = `
ALTER TABLE agents ADD COLUMN host TEXT NOT NULL DEFAULT 'tmux';
ALTER TABLE agents ADD COLUMN persistent TEXT;
`;

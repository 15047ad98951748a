export const intentReasons = `
ALTER TABLE agents ADD COLUMN intent_reason TEXT
`;

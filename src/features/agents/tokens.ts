import {hash, randomBytes} from 'node:crypto';

export function newToken(): string {
  return randomBytes(32).toString('base64url');
}

/** Only this is stored, so the database holds no secret. */
export function tokenHash(token: string): string {
  return hash('sha256', token);
}

import {DatabaseSync, type DatabaseSyncInstance} from '@photostructure/sqlite';

const SQLITE_BUSY = 5;

/** A handle that was garbage-collected would free its lock. */
const held: DatabaseSyncInstance[] = [];

/** Takes a lock that the kernel holds until this process ends, however it ends. Nothing else may open the file. */
export function lockForLife(file: string): boolean {
  const database = new DatabaseSync(file);
  try {
    database.exec('BEGIN IMMEDIATE');
  } catch (error) {
    database.close();
    if ((error as {errcode?: number}).errcode === SQLITE_BUSY) return false;
    throw error;
  }
  held.push(database);
  return true;
}

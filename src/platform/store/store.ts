import {closeSync, fsyncSync, openSync, renameSync, rmSync} from 'node:fs';
import {DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance} from '@photostructure/sqlite';
import {migrations} from './migrations/index.ts';

export type Value = string | number | null;

/** The driver gives no error code when a statement cannot be prepared, only SQLite's words. */
const DAMAGE = /not a database|malformed/;

/** A database that this Caco must not write to. */
export class UnusableStore extends Error {
  override readonly name = 'UnusableStore';
  readonly kind: 'newer' | 'damaged';

  constructor(kind: 'newer' | 'damaged', file: string, cause: string) {
    super(`${file} cannot be used, and was left as it is: ${cause}`);
    this.kind = kind;
  }
}

/** The one door to SQLite. */
export class Store {
  readonly #database: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();
  #afterCommit: (() => void)[] = [];
  #afterRollback: (() => void)[] = [];

  constructor(file: string) {
    this.#database = new DatabaseSync(file, {timeout: 5000});
    try {
      this.#check(file);
      this.#migrate(file);
    } catch (error) {
      this.#database.close();
      const {message} = error as Error;
      throw DAMAGE.test(message) ? new UnusableStore('damaged', file, message) : error;
    }
  }

  get isInTransaction(): boolean {
    return this.#database.isTransaction;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#statement(sql).all(...values.map(checked)) as Row[];
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  run(sql: string, ...values: Value[]): void {
    this.#statement(sql).run(...values.map(checked));
  }

  /** Table and column names come from code, never from input. */
  insert<Row extends {[Column in keyof Row]: Value}>(table: string, row: Row): void {
    const columns = Object.keys(row);
    const marks = columns.map(() => '?').join(', ');
    this.run(`INSERT INTO ${table} (${columns.join(', ')}) VALUES (${marks})`, ...Object.values<Value>(row));
  }

  update(table: string, id: string, change: Partial<Record<string, Value>>): void {
    const entries = Object.entries(change).filter((entry): entry is [string, Value] => entry[1] !== undefined);
    if (entries.length === 0) return;
    const assignments = entries.map(([column]) => `${column} = ?`).join(', ');
    this.run(`UPDATE ${table} SET ${assignments} WHERE id = ?`, ...entries.map(([, value]) => value), id);
  }

  /** Does synchronous work wholly or not at all. Inside another transaction, it joins that one. */
  transaction<Result>(work: () => Result): Result {
    if (this.#database.isTransaction) return work();

    let result: Result;
    this.#database.exec('BEGIN IMMEDIATE');
    try {
      result = work();
      this.#database.exec('COMMIT');
    } catch (error) {
      this.#afterCommit = [];
      if (this.#database.isTransaction) this.#database.exec('ROLLBACK');
      callAll(this.#afterRollback.splice(0));
      throw error;
    }
    this.#afterRollback = [];
    callAll(this.#afterCommit.splice(0));
    return result;
  }

  /** Nobody hears of a change that may still be rolled back. */
  afterCommit(announce: () => void): void {
    if (this.#database.isTransaction) this.#afterCommit.push(announce);
    else announce();
  }

  /** For what a transaction has done outside the store. Call it inside one. */
  afterRollback(undo: () => void): void {
    this.#afterRollback.push(undo);
  }

  /** The copy is whole or absent, and is as of one moment. */
  copyTo(file: string): void {
    const draft = `${file}.draft`;
    rmSync(draft, {force: true});
    this.run('VACUUM INTO ?', draft);
    const descriptor = openSync(draft, 'r+');
    fsyncSync(descriptor);
    closeSync(descriptor);
    renameSync(draft, file);
  }

  /** Leaves everything in the one file, so that a copy of it is a backup. The driver's own close does not. */
  close(): void {
    this.#database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    this.#database.close();
  }

  #version(): number {
    return this.get<{user_version: number}>('PRAGMA user_version')?.user_version ?? 0;
  }

  /** SQLite notices a damaged page only when it reads that page, by which time it has written to others. */
  #check(file: string): void {
    const version = this.#version();
    if (version > migrations.length) {
      const cause = `a newer Caco wrote it (schema ${version}; this one knows ${migrations.length})`;
      throw new UnusableStore('newer', file, cause);
    }
    const verdict = this.get<{quick_check: string}>('PRAGMA quick_check(1)')?.quick_check;
    if (verdict !== 'ok') throw new UnusableStore('damaged', file, 'some of its pages are damaged');
  }

  #migrate(file: string): void {
    const version = this.#version();
    if (version > 0 && version < migrations.length) this.copyTo(`${file}.schema-${version}`);
    this.#database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON');
    migrations.slice(version).forEach((sql, index) => {
      this.transaction(() => this.#database.exec(`${sql}; PRAGMA user_version = ${version + index + 1}`));
    });
  }

  #statement(sql: string): StatementSyncInstance {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

/** One that throws keeps the news from no other. */
function callAll(announcements: readonly (() => void)[]): void {
  const failures: unknown[] = [];
  for (const announce of announcements) {
    try {
      announce();
    } catch (error) {
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}

/** The driver would cut a string at NUL and bind an object as NULL, both without a word. */
function checked(value: Value): Value {
  if (typeof value === 'string') return value.replaceAll('\0', '\ufffd');
  if (typeof value === 'number' || value === null) return value;
  throw new TypeError(`The store cannot hold a value of type ${typeof value}`);
}

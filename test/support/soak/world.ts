import {randomUUID} from 'node:crypto';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {isRefusal} from '../../../daemon-client/errors.ts';
import {until} from '../until.ts';

/** The check notes each commit that has passed it. */
export const SETTINGS = {
  agents: {stop_grace_secs: 0, restart: {delay_secs: 0, stagger_secs: 0, attempts: 100}},
  projects: [{name: 'lighthouse', integration: {check: 'git rev-parse HEAD >>"$NOTES/checked"'}}],
};

/** A fleet under test, and all that it has acknowledged. The first node takes every order. */
export class World {
  /** Each has `id`, `name`, the `state` that it was last ordered into, and the `files` that were written for it. */
  agents = [];
  messages = [];
  landings = [];
  beads = [];
  /** The orders that were refused for good. */
  refusals = [];
  #serial = 0;

  constructor(fleets) {
    this.fleets = fleets;
    [this.fleet] = fleets;
    /** Where agents and checks write what the promises are checked against. */
    this.notes = this.fleet.home;
    this.gitConfig = readFileSync(join(this.fleet.home, '.gitconfig'), 'utf8');
  }

  static async open(fleets, configure) {
    fleets.forEach(configure);
    const world = new World(fleets);
    await world.fleet.json(['project', 'add', '.']);
    return world;
  }

  nextName(stem) {
    return `${stem}-${(this.#serial += 1)}`;
  }

  /** Repeats an order under one request ID until it has an outcome. Resolves to nothing if that is a refusal. */
  async order(name, input) {
    const requestId = randomUUID();
    let last;
    const attempt = () =>
      this.fleet.client.call(name, input, requestId).then(
        (data) => ({data}),
        (error) => {
          if (!isRefusal(error)) throw error;
          last = error.body;
          return !last.retryable && !last.may_be_in_progress && !last.code.endsWith('transport_error') && {error: last};
        },
      );
    const {data, error} = await until(`an outcome of ${name}`, attempt, () => JSON.stringify(last));
    if (error) this.refusals.push({name, code: error.code, message: error.message});
    return data;
  }
}

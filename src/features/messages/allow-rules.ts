import {EventEmitter} from 'node:events';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {AllowRule} from '../../../daemon-client/records/choice.ts';
import type {Request} from '../../platform/runtimes/runtime.ts';
import type {Feed} from '../../platform/store/feed.ts';
import type {Store} from '../../platform/store/store.ts';
import {newId} from '../agents/agent-table.ts';
import type {AgentRow} from '../agents/rows.ts';
import {commandOf} from './prompt-question.ts';

/** The commands that the operator has allowed for good, by project. */
export class AllowRules extends EventEmitter<{changed: []}> {
  readonly #store: Store;
  readonly #feed: Feed;

  constructor(store: Store, feed: Feed) {
    super();
    this.#store = store;
    this.#feed = feed;
  }

  all(): AllowRule[] {
    return this.#store.all<AllowRule>('SELECT * FROM allow_rules ORDER BY rowid');
  }

  add(project: string, command: string): void {
    if (this.#find(project, command)) return;
    this.#change(() => {
      this.#store.insert('allow_rules', {id: newId(), project, command, uses: 0, created_at: new Date().toISOString()});
      this.#feed.append('rule.added', `\`${command}\` is always allowed in ${project}`, {project});
    });
  }

  revoke(prefix: string): AllowRule {
    const [rule, other] = this.all().filter(({id}) => id.startsWith(prefix));
    if (!rule || other) {
      throw new Refusal(
        'rule_not_found',
        `${other ? 'Several rules have' : 'No rule has'} an ID that starts ${prefix}`,
        {
          guidance: '`caco choices rules` shows them.',
        },
      );
    }
    const {id, project, command} = rule;
    this.#change(() => {
      this.#store.run('DELETE FROM allow_rules WHERE id = ?', id);
      this.#feed.append('rule.revoked', `\`${command}\` is no longer always allowed in ${project}`, {project});
    });
    return rule;
  }

  /** Another repository may later be given the same name. */
  keepOnly(projects: readonly {id: string; created_at: string}[]): void {
    for (const rule of this.all()) {
      const project = projects.find(({id}) => id === rule.project);
      if (!project || project.created_at > rule.created_at) this.revoke(rule.id);
    }
  }

  grant = ({id, name, project}: AgentRow, request: Request): boolean => {
    const command = commandOf(request);
    const rule = command === undefined ? undefined : this.#find(project, command);
    if (!rule) return false;
    this.#change(() => {
      this.#store.update('allow_rules', rule.id, {uses: rule.uses + 1});
      this.#feed.append('rule.used', `${name} may run \`${command}\`, which is always allowed`, {agentId: id, project});
    });
    return true;
  };

  #find(project: string, command: string): AllowRule | undefined {
    return this.#store.get<AllowRule>('SELECT * FROM allow_rules WHERE project = ? AND command = ?', project, command);
  }

  #change(write: () => void): void {
    this.#store.transaction(() => {
      write();
      this.#store.afterCommit(() => this.emit('changed'));
    });
  }
}

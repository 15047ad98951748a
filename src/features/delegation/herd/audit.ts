import {messageOf, Refusal} from '../../../../daemon-client/errors.ts';
import {oneLine} from '../../../../daemon-client/text.ts';
import type {Profile} from '../../agents/profiles/merge.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {Below} from '../below.ts';
import {ChildFiles} from './child-files.ts';
import {DefinitionLedger, isUndoable, type Change} from './definition-ledger.ts';
import {isAtWork, listIn, type HerdTable} from './herd-table.ts';

const MOST_FINDINGS = 20;

type Needs = Pick<Below, 'stateFolder' | 'agents'> & {herd: HerdTable};

/** A definition fixes what each later child may do, so only the operator may change one. */
export class Audit {
  readonly #needs: Needs;
  readonly #ledger: DefinitionLedger;

  constructor(needs: Needs) {
    this.#needs = needs;
    this.#ledger = new DefinitionLedger(needs.stateFolder);
  }

  /** To be called before a child is given work. */
  begin(home: string): void {
    this.#ledger.watch(home, {afresh: !this.#needs.herd.watched().some(isAtWork)});
  }

  /** Refuses an agent a definition that is in doubt. The operator vouches for one by using it. Returns warnings. */
  admit({name, files}: Profile, parent: AgentRow | undefined): string[] {
    const doubtful = this.#ledger.doubtful().filter((file) => files.some(({source}) => source === file));
    if (doubtful.length > 0 && parent) {
      throw new Refusal('definition_changed', `The definition ${name} changed while a child ran`, {
        guidance: `If the operator made that change to ${doubtful.join(', ')}, they can run \`caco herd accept\`.`,
        files: doubtful,
      });
    }
    if (doubtful.length > 0) this.#ledger.accept(doubtful);
    return doubtful.map((file) => `${file} changed while another child ran. It now counts as your own change.`);
  }

  acceptAll(): string[] {
    const files = this.#ledger.doubtful();
    this.#ledger.accept(files);
    return files;
  }

  /** Quarantines what has changed, in this child's folder. Any child at work may have done it, so each is marked. */
  inspect(agent: AgentRow): void {
    const {stateFolder, agents, herd} = this.#needs;
    const changes = this.#ledger.changes();
    if (changes.length === 0) return;

    const into = new ChildFiles(stateFolder, agent).ownFolder('tampered');
    const findings = changes.map((change) => findingFor(change, into));
    // Stored first: once a file is put back, nothing shows that it was changed.
    agents.together(() => {
      for (const {id, tampering} of herd.watched().filter(isAtWork)) {
        const news = findings.filter((finding) => !listIn(tampering).includes(finding)).slice(0, MOST_FINDINGS);
        if (news.length === 0 || agents.get(id).state === 'pending') continue;
        herd.update(id, {tampering: JSON.stringify([...listIn(tampering), ...news].slice(0, MOST_FINDINGS))});
        for (const finding of news) herd.note(id, 'tampered', finding);
      }
      for (const finding of findings.slice(0, MOST_FINDINGS))
        agents.tell(agent, 'herd.tampered', `was audited: ${finding}`);
    });
    for (const change of changes) {
      try {
        this.#ledger.quarantine(change, into);
      } catch (error) {
        agents.warn(agent.id, oneLine(`${change.file} could not be quarantined: ${messageOf(error)}`));
      }
    }
  }
}

function findingFor(change: Change, into: string): string {
  const {file, before, now} = change;
  const deed = before ? (now ? 'changed' : 'deleted') : 'added';
  const remedy = isUndoable(change) ? 'That is undone.' : 'It stays so, and no agent may use it unless it is accepted.';
  return oneLine(
    `The definition ${file} was ${deed} while a child ran. ${remedy}${now ? ` A copy is in ${into}.` : ''}`,
  );
}

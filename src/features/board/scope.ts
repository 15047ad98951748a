import {Refusal} from '../../../daemon-client/errors.ts';
import {chooseProject} from '../checkouts/project-choice.ts';
import type {Projects} from '../checkouts/projects.ts';
import type {Caller} from '../feature.ts';
import type {BeadTable} from './beads/bead-table.ts';
import type {BeadRow} from './beads/rows.ts';

export interface Place {
  project?: string | undefined;
  cwd?: string | undefined;
}

/** Finds the project and the bead that a caller means. */
export class Scope {
  readonly #projects: Projects;
  readonly #beads: BeadTable;

  constructor(projects: Projects, beads: BeadTable) {
    this.#projects = projects;
    this.#beads = beads;
  }

  /** The current folder's repository becomes a project, as it does at a spawn. */
  async project(place: Place, caller: Caller): Promise<string> {
    const named = place.project ?? (caller.kind === 'agent' ? caller.project : undefined);
    const known = named === undefined ? undefined : this.#projects.find(named);
    if (known) return known.id;
    const {project} = await chooseProject(this.#projects, place);
    return (caller.kind === 'operator' ? this.#projects.register(project) : this.#projects.get(project.id)).id;
  }

  /** An ID that only one project has needs no project. The `bd-` of one that Caco made may be left out. */
  async bead({bead: id, ...place}: Place & {bead: string}, caller: Caller): Promise<BeadRow> {
    const exact = this.#beads.where('id = ?', id);
    const namesakes = exact.length > 0 ? exact : this.#beads.where('id = ?', `bd-${id}`);
    const project = place.project ?? (namesakes.length > 1 ? await this.project(place, caller) : undefined);
    const found = namesakes.find((bead) => bead.project === (project ?? bead.project));
    if (found) return this.#beads.get(found.key);
    throw new Refusal('bead_not_found', `There is no bead ${id}${project ? ` in ${project}` : ''}`, {
      guidance: '`caco bd list` shows them.',
    });
  }
}

export function refuseOtherProject(caller: Caller, project: string): void {
  if (caller.kind === 'operator' || caller.project === project) return;
  throw new Refusal('forbidden', "An agent may change only its own project's board", {guidance: 'Ask the operator.'});
}

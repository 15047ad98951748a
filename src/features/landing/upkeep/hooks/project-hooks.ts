import type {Output} from '../../../../../daemon-client/catalog/index.ts';
import {messageOf} from '../../../../../daemon-client/errors.ts';
import {KeyedQueue} from '../../../../platform/process/keyed-queue.ts';
import type {ProjectRow, Projects} from '../../../checkouts/projects.ts';
import type {Line, TargetWatch} from '../../target-watch.ts';
import type {Detector, Sighting} from './detector.ts';
import {countActions} from './hook-source.ts';
import type {WatchedLines} from './watched-lines.ts';

const RETRY_MS = 60_000;
const UNWATCHED = 'unwatched';

interface Needs {
  projects: Projects;
  targets: TargetWatch;
  lines: WatchedLines;
  detector: Detector;
}

/** Decides which projects are watched for their hooks, and looks at them after each fetch, whoever made it. */
export class ProjectHooks {
  readonly #needs: Needs;
  readonly #looks = new KeyedQueue();
  /** The settings under which each project was last polled, so that an edit elsewhere fetches nothing. */
  readonly #polledWith = new Map<string, string>();
  #retry: NodeJS.Timeout | undefined;

  constructor(needs: Needs) {
    this.#needs = needs;
    needs.targets.interests.push(() => needs.lines.all());
    needs.targets.on('fetched', (line, tip) => this.#look(line, tip));
  }

  start(): void {
    // A reload of the config is such a change too.
    this.#needs.projects.on('changed', () => this.#reconsider());
    this.#reconsider();
  }

  async poll(name: string): Promise<Output<'project.poll'>> {
    const {projects, targets, lines, detector} = this.#needs;
    const sightings: Sighting[] = [];
    const note = (sighting: Sighting) => void (sighting.project === name && sightings.push(sighting));
    detector.on('looked', note);
    try {
      await lines.watch(projects.get(name));
      const [main, ...others] = lines.of(name);
      if (main) await targets.fetch(main);
      // An agent's target may have been deleted, which is no reason to fail.
      await Promise.allSettled(others.map((line) => targets.fetch(line)));
      await this.#looks.run(name, () => undefined);

      const {hooks = {}, warning} = sightings.findLast(({line}) => line.target === main?.target) ?? {};
      const events = sightings.flatMap((sighting) => sighting.events);
      return {project: name, hooks: countActions(hooks), events, warnings: warning ? [warning] : []};
    } finally {
      detector.off('looked', note);
      lines.keepOnly(this.#watched());
    }
  }

  #watched(): ProjectRow[] {
    const {projects, detector} = this.#needs;
    return projects.all().filter((project) => projects.isAtHome(project.id) && detector.mayHaveHooks(project));
  }

  #reconsider(): void {
    const {projects, lines, detector} = this.#needs;
    const watched = this.#watched();
    lines.keepOnly(watched);
    detector.forgetAllBut(watched);
    for (const name of this.#polledWith.keys()) if (!watched.some(({id}) => id === name)) this.#polledWith.delete(name);

    for (const project of watched) {
      const settings = JSON.stringify([project.remote, project.trusted, projects.declared(project.id)?.hooks]);
      if (this.#polledWith.get(project.id) === settings) continue;
      this.#polledWith.set(project.id, settings);
      this.poll(project.id).catch((error: unknown) => {
        this.#complain(project, error);
        this.#polledWith.delete(project.id);
        clearTimeout(this.#retry);
        this.#retry = setTimeout(() => this.#reconsider(), RETRY_MS);
      });
    }
  }

  #look(line: Line, tip: string): void {
    const {projects, lines, detector} = this.#needs;
    const isItsOwn = (project: ProjectRow) =>
      project.remote === line.remote && detector.canonicalOf(project) === line.canonical;
    const project = projects.all().find(isItsOwn);
    if (!project || !projects.isAtHome(project.id)) return;
    void this.#looks.run(project.id, async () => {
      try {
        await detector.look(project.id, line, tip, {isMain: lines.isMain(project.id, line)});
        detector.sayOnce(project, UNWATCHED, undefined);
      } catch (error) {
        this.#complain(project, error);
      }
    });
  }

  #complain(project: ProjectRow, error: unknown): void {
    const trouble = `its repository cannot be watched for hooks: ${messageOf(error).split('\n')[0]}`;
    if (this.#needs.detector.hasHooks(project)) this.#needs.detector.sayOnce(project, UNWATCHED, trouble);
  }
}

import {EventEmitter} from 'node:events';
import type {HookEvent} from '../../../../../daemon-client/catalog/upkeep.ts';
import {PROJECT_FILE} from '../../../../platform/config/config-file.ts';
import type {ProjectHooks} from '../../../../platform/config/hooks-schema.ts';
import {canonicalOf} from '../../../checkouts/canonical.ts';
import type {ProjectRow, Projects} from '../../../checkouts/projects.ts';
import type {Foundation} from '../../../feature.ts';
import {lineKey, type Line} from '../../target-watch.ts';
import {countActions, EVENT_NAMES, readSharedHooks, type SharedHooks} from './hook-source.ts';
import type {Jobs} from './jobs.ts';
import {listTags, Marks} from './marks.ts';

/** What one look at a branch found. */
export interface Sighting {
  project: string;
  line: Line;
  hooks: ProjectHooks;
  events: HookEvent[];
  warning: string | undefined;
}

/** Turns what a fetch shows into events, and stores their actions in the step that marks them as seen. */
export class Detector extends EventEmitter<{looked: [Sighting]}> {
  readonly #foundation: Foundation;
  readonly #projects: Projects;
  readonly #jobs: Jobs;
  readonly #marks: Marks;
  readonly #lastRead = new Map<string, SharedHooks & {canonical: string; tip: string}>();

  constructor(foundation: Foundation, projects: Projects, jobs: Jobs) {
    super();
    // Each `caco project poll` listens.
    this.setMaxListeners(0);
    this.#foundation = foundation;
    this.#projects = projects;
    this.#jobs = jobs;
    this.#marks = new Marks(foundation.store);
  }

  /** Any commit may give a trusted project its first hooks. */
  mayHaveHooks({id, trusted}: ProjectRow): boolean {
    return Boolean(trusted) || countActions(this.#declared(id)) > 0;
  }

  /** As far as is known without its repository. */
  hasHooks(project: ProjectRow): boolean {
    const shared = project.trusted ? [...this.#lastRead.values()] : [];
    const own = shared.filter(({canonical}) => canonical === this.canonicalOf(project)).map(({hooks}) => hooks);
    return [this.#declared(project.id), ...own].some((hooks) => countActions(hooks) > 0);
  }

  forgetAllBut(watched: readonly ProjectRow[]): void {
    this.#marks.keepOnly(watched.map((project) => this.canonicalOf(project)));
  }

  canonicalOf(project: ProjectRow): string {
    return canonicalOf(this.#foundation.stateFolder, project);
  }

  /** Looks at one project must take turns. Tags belong to no branch, so they go with the main one. */
  async look(name: string, line: Line, tip: string, {isMain}: {isMain: boolean}): Promise<void> {
    const shared = await this.#sharedHooks(line, tip);
    const project = this.#projects.get(name);
    const declared = this.#declared(name);
    const hooks = {...(project.trusted ? shared.hooks : {}), ...declared};
    const tags = isMain && hooks.tag_pushed?.length ? await listTags(line) : undefined;
    const warning = whySkipped(project, shared, declared);

    const events = this.#foundation.store.transaction(() => {
      this.sayOnce(project, `skipped on ${line.target}`, warning);
      if (!this.mayHaveHooks(this.#projects.get(name))) return [];
      // The tags that come while project.yaml is broken are still new once it has been corrected.
      if (isMain && !tags && !shared.error) this.#marks.forgetTags(line);

      const found = [...this.#marks.noteTip(line, tip), ...(tags ? this.#marks.noteTags(line, tags) : [])];
      const jobsFor = (event: HookEvent) =>
        (hooks[event.event] ?? []).map((action) => ({event, action, needsTrust: !declared[event.event]}));
      this.#jobs.add(name, found.flatMap(jobsFor));
      return found;
    });
    this.emit('looked', {project: name, line, hooks, events, warning});
  }

  /** Puts a trouble in the feed, unless it is the last that was said on this topic, by this daemon or another. */
  sayOnce(project: ProjectRow, topic: string, trouble: string | undefined): void {
    const {store, feed} = this.#foundation;
    store.transaction(() => {
      const last = this.#marks.swap(this.canonicalOf(project), topic, trouble ?? '');
      if (trouble && trouble !== last)
        feed.append('hook.failed', `project ${project.id}: ${trouble}`, {project: project.id});
    });
  }

  #declared(name: string): ProjectHooks {
    return this.#projects.declared(name)?.hooks ?? {};
  }

  async #sharedHooks(line: Line, tip: string): Promise<SharedHooks> {
    const last = this.#lastRead.get(lineKey(line));
    if (last?.tip === tip) return last;
    const shared = await readSharedHooks(line, tip);
    this.#lastRead.set(lineKey(line), {...shared, canonical: line.canonical, tip});
    return shared;
  }
}

function whySkipped({id, trusted}: ProjectRow, shared: SharedHooks, declared: ProjectHooks): string | undefined {
  if (trusted) return shared.error && `the repository's hooks were skipped: ${shared.error}`;
  if (!EVENT_NAMES.some((event) => shared.hooks[event]?.length && !declared[event])) return undefined;
  return `the hooks in ${PROJECT_FILE} were skipped, until \`caco project trust ${id}\``;
}

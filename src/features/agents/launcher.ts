import {EventEmitter} from 'node:events';
import {existsSync, mkdirSync} from 'node:fs';
import {join} from 'node:path';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import type {Hosts} from '../../platform/hosts/hosts.ts';
import {HostError, type PaneHandle} from '../../platform/hosts/terminal-host.ts';
import {piExtensionPath} from '../../platform/installation.ts';
import {failpoint} from '../../platform/process/failpoint.ts';
import {runtimes} from '../../platform/runtimes/index.ts';
import type {Conversation, Launch} from '../../platform/runtimes/runtime.ts';
import {planTurn} from '../../platform/turns/index.ts';
import type {Projects} from '../checkouts/projects.ts';
import {agentFiles, runFiles, type AgentFiles, type RunFiles} from './agent-files.ts';
import type {AgentTable} from './agent-table.ts';
import type {CheckoutTerms} from './checkout-terms.ts';
import {cacoShim, commandEnvironment, runEnvironment} from './environment.ts';
import {CONVERSATION_LOST, firstPrompt, type Memory} from './first-prompt.ts';
import {withoutLanding} from './profiles/built-in.ts';
import {caveatsOf, configuredVariables, equip} from './profiles/equip.ts';
import {withRecording} from './recording.ts';
import {settingsOf, sharesCheckout, type AgentRow, type RunRow} from './rows.ts';
import {enclose, withOwnHome} from './sandbox/enclosure.ts';
import {isSandboxed} from './sandbox/terms.ts';
import {newToken, tokenHash} from './tokens.ts';
import {writeWrapper} from './wrapper.ts';

type Start = Pick<Launch, 'prompt' | 'conversation' | 'fork'>;

/** Opens the pane of a run whose checkout is there. */
export class Launcher extends EventEmitter<{promptDeferred: [run: RunRow, prompt: string]}> {
  /** The IDs of the beads that an agent holds. A higher feature can tell. */
  beadsOf: (agent: AgentRow) => string[] = () => [];
  /** Higher features add to what a launch is told, and to its environment. The checkout is there by then. */
  readonly extras: ((agent: AgentRow) => Partial<Pick<CheckoutTerms, 'notes' | 'variables'>>)[] = [];
  readonly #stateFolder: string;
  readonly #config: LiveConfig;
  readonly #agents: AgentTable;
  readonly #projects: Projects;
  readonly #hosts: Hosts;
  readonly #termsOf: (agent: AgentRow) => CheckoutTerms;

  constructor(
    stateFolder: string,
    config: LiveConfig,
    agents: AgentTable,
    projects: Projects,
    hosts: Hosts,
    termsOf: (agent: AgentRow) => CheckoutTerms,
  ) {
    super();
    this.#stateFolder = stateFolder;
    this.#config = config;
    this.#agents = agents;
    this.#projects = projects;
    this.#hosts = hosts;
    this.#termsOf = termsOf;
  }

  /** Takes over a run that an earlier daemon launched and did not live to record. Resolves to whether there was one. */
  async adopt(agent: AgentRow, run: RunRow): Promise<boolean> {
    if (!run.token_hash) return false;
    const survey = await this.#hosts.of(agent).survey();
    if (survey.kind === 'unknown') throw new HostError(survey.cause);

    const pane = survey.kind === 'known' ? survey.panes.get(run.id)?.handle : undefined;
    const hasRun = existsSync(runFiles(agentFiles(this.#stateFolder, agent), run).alive);
    if (pane || hasRun) this.#record(run, pane);
    return pane !== undefined || hasRun;
  }

  async launch(agent: AgentRow, run: RunRow, signal: AbortSignal): Promise<void> {
    const files = agentFiles(this.#stateFolder, agent);
    const {memory, conversation} = await this.recall(agent);
    const goal = [agent.goal, agent.brief].filter(Boolean).join('\n\n');
    const prompt = run.prompt ?? firstPrompt(goal, run.kind, memory, {role: agent.role, beads: this.beadsOf(agent)});
    const prepared = await this.prepare(agent, files, runFiles(files, run), {prompt, conversation});
    const {plan, token, environment} = prepared;
    const request = withRecording(prepared.request, {config: this.#config.current, agent, run, files, environment});
    signal.throwIfAborted();

    // Stored first, so that a hook that fires at once is believed, and recovery looks for this pane.
    this.#agents.together(() => {
      this.#agents.updateRun(run, {token_hash: tokenHash(token)});
      if (!conversation) this.#agents.update(agent.id, {session_id: plan.conversation?.id ?? null, transcript: null});
      if (memory === 'lost') this.#agents.warn(agent.id, CONVERSATION_LOST);
      for (const caveat of caveatsOf(agent)) this.#agents.warn(agent.id, caveat);
      if (plan.warning) this.#agents.warn(agent.id, plan.warning);
      if (plan.laterPrompt) this.emit('promptDeferred', run, plan.laterPrompt);
    });
    failpoint('spawn.prepared');
    const pane = await this.#hosts.of(agent).launch(request);
    failpoint('spawn.launched');
    this.#record(run, pane);
  }

  /** Writes the files that one pane of the agent needs, and resolves to the request that opens it. */
  async prepare(agent: AgentRow, given: AgentFiles, ownFiles: RunFiles, start: Start) {
    const files = {...given, checkout: this.#workingFolder(agent)};
    mkdirSync(ownFiles.folder, {recursive: true, mode: 0o700});
    const token = newToken();
    const terms = this.#termsOf(agent);
    const extras = this.extras.map((add) => add(agent));
    const notes = [...terms.notes, ...extras.flatMap((extra) => extra.notes ?? [])];
    const {variables, traits, onStart} = equip(this.#stateFolder, this.#config.current, agent);
    const usual = {
      ...runEnvironment(this.#stateFolder, agent, {token, files: ownFiles}),
      ...variables,
      ...terms.variables,
      ...Object.fromEntries(extras.flatMap((extra) => Object.entries(extra.variables ?? {}))),
    };
    const environment = isSandboxed(agent) ? withOwnHome(usual, files) : usual;
    const occupant = {agent, files, run: ownFiles, terms, environment: usual, traitsFile: traits?.file};
    const sandbox = isSandboxed(agent) ? await enclose(this.#stateFolder, this.#config.current, occupant) : undefined;
    const {bootstrap: sharedBootstrap, columns, rows, roleInstructions, ...settings} = settingsOf(agent);
    const ofProfile = agent.child_policy ? withoutLanding(settings.instructions) : settings.instructions;
    const launch: Launch = {
      ...settings,
      ...start,
      instructions: [ofProfile, roleInstructions, ...notes].filter(Boolean).join('\n\n'),
      traits,
      checkout: files.checkout,
      runFolder: ownFiles.folder,
      environment,
      model: agent.model ?? undefined,
      trusted: terms.isProjectsOwn && Boolean(this.#projects.find(agent.project)?.trusted),
      hookCommand: [cacoShim(this.#stateFolder), 'hook'],
      mcpCommand: [cacoShim(this.#stateFolder), 'mcp'],
      piExtension: piExtensionPath,
    };
    const plan = await (agent.driver ? planTurn(agent.driver, launch) : runtimes[agent.type].plan(launch));
    const bootstrap = this.#projects.declared(agent.project)?.checkout_bootstrap ?? sharedBootstrap;
    const program = {
      argv: plan.argv,
      environment: {...environment, ...plan.environment},
      bootstrap: terms.takesBootstrap && !sharesCheckout(agent) ? bootstrap : undefined,
      folder: settings.folder,
      onStart,
      // The packages that pi agents share are out of a sandbox's sight.
      preInstall: sandbox ? undefined : plan.preInstall,
      sandbox,
    };
    const argv = writeWrapper(agent.run_id, files, ownFiles, program);
    const session = ['caco', agent.node, agent.project, agent.id].join('-');
    return {
      plan,
      token,
      environment: program.environment,
      request: {session, run: agent.run_id, argv, columns, rows, folder: ownFiles.folder},
    };
  }

  /** The agent's conversation, if its CLI can still reopen it. */
  async recall(agent: AgentRow) {
    const files = agentFiles(this.#stateFolder, agent);
    const variables = configuredVariables(this.#stateFolder, this.#config.current, agent);
    const usual = {...commandEnvironment(this.#stateFolder, agent), ...variables};
    const environment = isSandboxed(agent) ? withOwnHome(usual, files) : usual;
    const runtime = runtimes[agent.type];
    const conversation: Conversation | undefined = agent.session_id
      ? {id: agent.session_id, transcript: agent.transcript ?? undefined}
      : undefined;
    const {folder = ''} = settingsOf(agent);
    const checkout = join(this.#workingFolder(agent), folder);
    if (conversation && (await runtime.canReopen(conversation, {checkout, environment}))) {
      return {memory: 'kept' as Memory, conversation};
    }
    // Each role of a driven agent begins a conversation of its own.
    if (agent.driver && !conversation) return {memory: 'none' as Memory, conversation};
    const hasSpoken = this.#agents.runsWhere('agent_id = ? AND reported_at IS NOT NULL', agent.id).length > 0;
    return {memory: (runtime.program && hasSpoken ? 'lost' : 'none') as Memory, conversation: undefined};
  }

  #workingFolder(agent: AgentRow): string {
    return sharesCheckout(agent) ? this.#termsOf(agent).folder : agentFiles(this.#stateFolder, agent).checkout;
  }

  #record(run: RunRow, pane: PaneHandle | undefined): void {
    const launchedAt = new Date().toISOString();
    this.#agents.updateRun(run, {phase: 'launched', pane: pane ? JSON.stringify(pane) : null, launched_at: launchedAt});
  }
}

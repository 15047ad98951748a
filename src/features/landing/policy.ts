import type {LandingMode} from '../../../daemon-client/records/landing.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import type {IntegrationSettings} from '../../platform/config/landing-schema.ts';
import type {AgentRow, LaunchSettings} from '../agents/rows.ts';
import {modeFor} from '../checkouts/checkout-choice.ts';
import type {CheckoutRow} from '../checkouts/checkout-row.ts';
import {projectOf} from '../checkouts/friend-access.ts';
import type {Projects} from '../checkouts/projects.ts';
import {settingsBranch} from '../checkouts/pull-checkout.ts';

const CHECK_TIMEOUT_SECS = 1800;
const MAX_ATTEMPTS = 3;

export interface Check {
  name: 'checkout_bootstrap' | 'before_complete' | 'before_reintegration' | 'integration.check';
  command: string;
  timeoutSecs: number;
}

/** How one agent's work lands. */
export interface Policy {
  settings: IntegrationSettings;
  mode: LandingMode;
  needsApproval: boolean;
  maxAttempts: number;
  checks: Check[];
  /** The repository's own check is among them, and may not run. */
  needsTrust: boolean;
  /** config.yaml says that the project's remote takes no pushes. */
  isReadOnly: boolean;
  /** About the repository's own settings. */
  warnings: string[];
}

/** The repository's own settings are read from the target as it was last fetched, never from the agent's work. */
export async function readPolicy(projects: Projects, agent: AgentRow, checkout: CheckoutRow): Promise<Policy> {
  const target = await settingsBranch(checkout);
  const shared = await target.settings();
  const project = projectOf(agent, checkout);
  const declared = projects.declared(project);
  const isTrusted = Boolean(projects.find(project)?.trusted);
  // A spawn's mode and checks are meant for its own project. A friend goes by its own rules alone.
  const launch = JSON.parse(checkout.friend ? '{}' : agent.launch_settings) as Partial<LaunchSettings>;

  const settings = {...shared.integration, ...declared?.integration};
  // A repository that is not trusted may ask for more care, but not for less.
  const sharedApproval =
    isTrusted || shared.integration.approval === 'operator' ? shared.integration.approval : undefined;
  const approval = declared?.integration.approval ?? sharedApproval ?? (declared?.remote ? 'auto' : 'operator');

  const timeoutSecs = settings.check_timeout_secs ?? CHECK_TIMEOUT_SECS;
  const bootstrap = declared?.checkout_bootstrap ?? (isTrusted ? shared.checkout_bootstrap : undefined);
  const ofProject = (name: Check['name'], command: string | undefined) =>
    command ? [{name, command, timeoutSecs}] : [];
  const ofProfile = (name: 'before_complete' | 'before_reintegration') =>
    (launch.hooks?.[name] ?? []).map(({command, timeout}) => ({name, command, timeoutSecs: timeout ?? timeoutSecs}));

  return {
    settings,
    mode: modeFor(checkout.type, launch.mode ?? projectMode(settings)),
    // The first rival to finish must not win for that alone.
    needsApproval: approval === 'operator' || agent.comparison !== null,
    maxAttempts: settings.max_attempts ?? MAX_ATTEMPTS,
    checks: [
      ...ofProject('checkout_bootstrap', bootstrap),
      ...ofProfile('before_complete'),
      ...ofProfile('before_reintegration'),
      ...ofProject('integration.check', settings.check),
    ],
    warnings: target.warnings,
    isReadOnly: Boolean(
      declared?.remote && declared.remotes.some(({name, push}) => name === 'origin' && push === false),
    ),
    needsTrust: !isTrusted && Boolean(settings.check) && declared?.integration.check === undefined,
  };
}

/** For a project with no check: whatever in the settings may have been meant as one. */
export function possibleSlips(config: LiveConfig, projects: Projects, {warnings}: Policy): string[] {
  const strays = config.current.projects.filter(({name, integration}) => integration.check && !projects.find(name));
  const slips = [
    ...warnings,
    ...config.warnings.filter((warning) => warning.includes(': projects[')),
    ...strays.map(({name}) => `config.yaml has a check for ${name}, and no project has that name`),
  ];
  return slips.map((slip) => `It lands with no check. ${slip}`);
}

export function projectMode({default_intent: intent = 'direct', backend}: IntegrationSettings): LandingMode {
  if (intent === 'review') return 'pr_review';
  if (intent === 'direct') return backend === 'pull_request' ? 'pr_auto_merge' : 'direct';
  return intent;
}

export function publishes(mode: LandingMode): boolean {
  return mode !== 'artifact_only' && mode !== 'none';
}

/** Only `before_complete` stands before an end with nothing to merge. The bootstrap runs only for a check's sake. */
export function checksFor({checks}: Policy, {merges}: {merges: boolean}): Check[] {
  const due = checks.filter(({name}) => merges || name === 'checkout_bootstrap' || name === 'before_complete');
  return due.some(({name}) => name !== 'checkout_bootstrap') ? due : [];
}

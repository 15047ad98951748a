import type {Config} from '../../../platform/config/schema.ts';
import {checkVariables} from '../../../platform/config/variables.ts';
import {redactSecretsIn, rememberSecret} from '../../../platform/guard/redact.ts';
import type {Report, Runtime} from '../../../platform/runtimes/runtime.ts';
import {agentFiles} from '../agent-files.ts';
import {savedEnvironmentIfAny} from '../environment.ts';
import type {AgentRow} from '../rows.ts';

/** Narrower than for config.yaml: a shell has many variables, and a word such as `postgres` must stay readable. */
const PROVIDER_KEY = /(^|_)(API_KEY|AUTH_TOKEN|OAUTH_TOKEN)$/;

/** Agents that outlived the last daemon may print a secret at any moment. */
export function learnSecrets(stateFolder: string, config: Config, agents: readonly AgentRow[]): void {
  checkVariables(config, stateFolder);
  for (const agent of agents) learnSecretsOf(stateFolder, agent);
}

/** A prompt is only compared with the message that was sent, and a conversation is a path, so they stay as they are. */
export function reportWithoutSecrets(runtime: Runtime, payload: unknown): Report {
  const {prompt, conversation} = runtime.readReport(payload);
  return {
    ...runtime.readReport(redactSecretsIn(payload)),
    ...(prompt && {prompt}),
    ...(conversation && {conversation}),
  };
}

/** The keys that an agent has from the operator's shell, or from `--env`. */
export function learnSecretsOf(stateFolder: string, agent: AgentRow): void {
  for (const [name, value] of Object.entries(savedEnvironmentIfAny(agentFiles(stateFolder, agent)))) {
    if (PROVIDER_KEY.test(name)) rememberSecret(value);
  }
}

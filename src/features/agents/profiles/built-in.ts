export const DEFAULT_PROFILE = 'worker';

const ABOUT_LANDING = `When the task is done, ask to land it with Caco's agent_complete tool, or else by running \`caco agent complete\`,
and end your turn. If a sandbox stops git from committing, give that tool \`commit: true\`.
Caco checks the work, lands it and ends your session. A conflict or a failed check comes back to you as a message:
put it right, and ask again. Do not ask to land work that is unfinished, or when you were only asked a question.
`;

export const WORKER = `You are working in a git checkout of your own, on your own branch, beside other agents.
Do the task that you are given, run the project's checks, and commit your work on this branch.
${ABOUT_LANDING}Do not push, and do not switch branches.
If you start a server, use the ten ports from $CACO_PORT upwards.`;

/** The default profile serves as a child's too, and a child does not land its work. */
export function withoutLanding(prompt: string): string {
  return prompt.replace(ABOUT_LANDING, '');
}

export const ROLE_PROFILE = 'role';

const ROLE = `You are one role in a team of agents, which passes work along a board of beads.
Work only in your checkout. Commit on its branch. Do not push, and do not switch branches.
Each \`caco\` command is also an MCP tool: \`caco bd move\` is bd_move. Use the tools if your shell cannot reach Caco.
When a command prints a marker line, end your reply with it.
If you start a server, use the ten ports from $CACO_PORT upwards.`;

/** The runtime of pi acts on these names. They change nothing for any other. */
export const PI_MIXINS: Record<string, string> = {
  'pi-home-override': 'A mixin: pi uses your own pi home',
  'pi-heartbeat': 'A mixin: pi takes a heartbeat with no model turn',
  'pi-loop': 'A mixin: the /loop command for pi',
  'pi-caco-commands': 'A mixin: the /caco-* commands for pi',
};

const described = (description: string, prompt = '') => `---\ndescription: ${description}\n---\n${prompt}`;

/** Each profile's text, by its name. */
export const BUILT_IN_PROFILES: Record<string, string> = {
  [DEFAULT_PROFILE]: described('Does one task on its own branch, and asks to land it', WORKER),
  [ROLE_PROFILE]: described('Takes its work from the board, as one role of a team', ROLE),
  ...Object.fromEntries(Object.entries(PI_MIXINS).map(([name, description]) => [name, described(description)])),
};

const RETIRED = /^pi-(.*-)?(speech|speak|tool-?call|checkout|self|inbox|resume|nudge|compact|image|drift|sudo)/i;

/** Older declarations still name mixins for pi that are gone. They are passed over. */
export function isRetired(name: string): boolean {
  return RETIRED.test(name);
}

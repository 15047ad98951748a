interface Task {
  title: string;
  /** The first word of each of its commands, with what those are for. */
  words: Record<string, string>;
  examples: string[];
}

/** `caco --help`, by what one has come to do. */
export const tasks: Task[] = [
  {
    title: 'Run agents',
    words: {
      agent: 'start, list, attach, read, pause, stop, resume and land them',
      profile: 'the kinds of agent that can be started',
      compare: 'set several on one goal, and land the best',
      'decision-point': 'rewind one to an earlier turn',
    },
    examples: ["agent new --goal 'Fix the login test' --name login", 'agent attach login'],
  },
  {
    title: 'Answer and steer them',
    words: {
      choices: 'the inbox: every prompt that waits for you',
      msg: 'send a message, with a receipt',
      loop: 'repeat a message',
      suggest: 'list what to do next',
    },
    examples: ['choices list', "msg send login --body 'Add a test too'"],
  },
  {
    title: 'Review and land their work',
    words: {
      review: 'comment on a diff',
      landing: 'the merge queue',
      prune: 'delete the checkouts whose work is safe elsewhere',
    },
    examples: ['agent diff login', 'agent complete login --wait'],
  },
  {
    title: 'See what is going on',
    words: {
      status: 'the daemon and its agents, in brief',
      feed: 'what has happened',
      search: "find text in any agent's terminal or conversation",
      cost: 'tokens and money',
      watchdog: 'what is stuck, and why',
    },
    examples: ['feed --follow', "search 'permission denied'"],
  },
  {
    title: 'Work from a board',
    words: {
      bd: 'beads: the work, in queues',
      team: 'write the config of a team of roles',
      launch: "start a project's roles",
      role: 'their inboxes and turns',
      'driven-log': 'follow those turns',
      stand: 'the shared test environment',
    },
    examples: ["bd create --title 'Add a search'", 'bd ready'],
  },
  {
    title: 'Delegate',
    words: {
      herd: "an agent's children",
      agi: "an orchestrator's goal, plan and workers",
      'wait-for-agent': 'have an orchestrator wait for its worker',
      'pi-extension': 'let a pi of your own delegate',
    },
    examples: ["agent new --orchestrate --goal 'Port the parser'"],
  },
  {
    title: 'Keep the fleet running',
    words: {
      down: 'stop every agent and the daemon',
      up: 'resume what that stopped',
      restart: 'do both',
      daemon: 'start or stop the daemon alone; agents keep running',
      backup: 'copy all state and work to a folder, or restore that',
      heartbeat: 'wake idle agents now and then',
      persistent: 'the agents that config.yaml keeps alive',
    },
    examples: ['daemon restart', 'backup --into ~/caco-monday'],
  },
  {
    title: 'Use more machines',
    words: {
      cluster: 'start, join or leave a cluster',
      node: 'list and drain its nodes',
      compute: 'the short-lived machines of single agents',
    },
    examples: ['cluster init --listen atlas.example', '@all doctor'],
  },
  {
    title: 'Set up',
    words: {
      demo: 'try the cockpit on scripted agents',
      doctor: 'what is missing or broken',
      project: 'the repositories that agents work on',
      git: 'clone a project as the daemon would',
      config: 'check or show config.yaml',
      mcp: 'serve these commands as MCP tools',
      completion: 'for bash, zsh or fish',
    },
    examples: ['project add .', 'config validate'],
  },
];

import {runtimes} from '../runtimes/index.ts';

/** The settings that `caco team init` writes. With no `type`, the roles run what `agent_defaults` names. */
export function teamPreset(type?: string): string {
  const driven = type ? `\n    type: ${type}` : '';
  // Some tools can take a turn, and cannot be an agent in a pane.
  const inPane = type && type in runtimes ? driven : '';

  return `board:
  default_queue: inbox
  # Each queue lists where a bead may go from it, and the evidence that the move needs.
  queues:
    inbox:
      moves: {plan: [], dev: [plan], docs: [plan], archive: [reason]}
    plan:
      moves: {inbox: [], dev: [plan], docs: [plan], archive: [reason]}
    dev:
      moves: {test: [commit], blocked: [reason]}
    docs:
      moves: {review: [commit], blocked: [reason]}
    test:
      moves: {review: [test], dev: [reason], blocked: [reason]}
    review:
      moves: {verified: [still_tested, approval], dev: [reason], docs: [reason], test: [reason]}
      stale_after_secs: 43200 # 12 hours
    blocked:
      moves: {back: [dependencies], archive: [reason]} # back is where it came from
    verified:
      kind: landing # a bead that enters it is landed, and then closed
    archive:
      kind: closed

# A role may also have a type, model, profile, args, env, and a number of workers.
roles:
  planner:
    lifecycle: interactive # it has a pane, in which you talk to it${inPane}
    queues: [inbox, plan]
    instructions: |
      Turn requests into work that another can do without asking. Read the code before you plan.
      A plan says what changes, where, and how to tell that it works. Split what one person could not
      review in one sitting into beads, with dependencies. Send code to dev, and prose to docs.
      Give a bead the label stand if it can be tested only when deployed.
      Ask the operator when the goal is unclear. Write no code yourself.

  developer:
    lifecycle: driven # it takes one turn when there is work, and costs nothing in between${driven}
    queues: [dev]
    instructions: |
      Build what the plan says, with tests, in the style of the code around it. Run the tests before
      you hand it in. If the bead has come back, first fix what its history says was wrong.
      Write down other work that you find as new beads, and leave it undone. If you cannot go on
      without another bead, make yours depend on it before you call it blocked.

  writer:
    lifecycle: driven${driven}
    queues: [docs]
    instructions: |
      Write the docs that the plan asks for, for a reader who is new to the project. Check each
      statement against the code, and run each example. Change no code.

  tester:
    lifecycle: driven${driven}
    queues: [test]
    instructions: |
      Find out whether the work does what the plan says. Run the project's tests, then use the change
      as a user would, bad input included. Record what you ran and what you saw. Fix nothing: send a
      failure back with the steps that show it.
      A bead with the label stand needs a pass from the stand. Ask for it with
      \`caco stand lease BEAD\`, test there once it is ready, and give it back with
      \`caco stand release --result pass|fail|partial\`.

  reviewer:
    lifecycle: driven${driven}
    queues: [review, blocked]
    instructions: |
      Read the whole diff against the plan. Look for wrong behaviour, missing tests, and changes that
      nobody asked for. Approve only what you would maintain yourself. Otherwise send it back, and say
      exactly what must change. Fix nothing yourself.
      Send a blocked bead back once what held it up is gone, and archive one that is no longer wanted.
      If only the operator can unblock it, ask with \`caco choices ask --question 'TEXT'\`.

  maintainer:
    lifecycle: self-loop # it has a pane, and is woken at each interval${inPane}
    interval_secs: 3600
    instructions: |
      Keep the team moving. Run \`caco watchdog\`, and \`caco role why ROLE\` for a role that is stuck.
      Tell a role what it can mend itself with \`caco role send ROLE --body 'TEXT'\`.
      Put what needs a person, such as a login, to the operator with
      \`caco choices ask --question 'TEXT'\`, once. If nothing is wrong, do nothing. Do no bead's work.
`;
}

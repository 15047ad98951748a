interface ErrorKind {
  status: number;
  retryable?: true;
  meaning: string;
}

export const errorKinds = {
  usage: {status: 400, meaning: 'The command line is wrong. The exit status is 2.'},
  invalid_request: {status: 400, meaning: 'An input is missing, malformed or past its limit. The exit status is 2.'},
  request_too_large: {status: 413, meaning: 'The request body is over 2 MiB, or 64 MiB for an import.'},
  request_id_reused: {status: 409, meaning: 'This request ID was first used for another request.'},
  route_not_found: {status: 404, meaning: 'The daemon has no such route.'},
  unauthorized: {status: 401, meaning: 'The token is missing or unknown.'},
  forbidden: {status: 403, meaning: "The caller's token does not allow this operation."},
  internal_error: {status: 500, meaning: 'A fault in Caco. The daemon log has the details.'},
  disk_full: {status: 507, retryable: true, meaning: 'A disk is full, so the order could not be stored or finished.'},

  daemon_not_running: {status: 503, retryable: true, meaning: 'No daemon answers, and this caller may not start one.'},
  daemon_start_failed: {status: 503, meaning: 'The daemon could not start.'},
  daemon_stopping: {status: 503, retryable: true, meaning: 'The fleet is going down.'},
  daemon_transport_error: {status: 503, retryable: true, meaning: "The daemon's reply was lost."},
  config_invalid: {status: 422, meaning: 'A config file has errors.'},
  doctor_found_problems: {status: 422, meaning: 'Something that Caco needs is missing or broken.'},
  service_file_foreign: {status: 409, meaning: 'A file that Caco did not write has the name of its service.'},
  backup_invalid: {status: 422, meaning: 'A backup cannot be made there, or cannot be restored here.'},
  terminal_required: {status: 400, meaning: 'The command needs a terminal.'},

  task_too_vague: {status: 422, meaning: "A child's task names no file, and no way to tell that it is done."},
  definition_changed: {status: 409, meaning: 'The definition changed while a child ran, and was not accepted.'},
  herd_full: {status: 429, meaning: 'The parent has `herd.max_children` open children.'},
  child_not_found: {status: 404, meaning: "The agent is not a child, or not the caller's."},
  child_invalid_state: {status: 409, meaning: 'The child has no question, has finished, or has no parent.'},
  take_conflict: {status: 409, meaning: "The child's changes conflict with its parent's. `files` lists them."},
  delegation_nested: {status: 403, meaning: 'A child or a worker cannot delegate.'},

  mission_off: {status: 409, meaning: 'The agent is not in orchestrator mode, or the operator has stopped its run.'},
  mission_unavailable: {status: 409, meaning: "The agent's environment or checkout rules orchestrator mode out."},
  mission_file_changed: {status: 409, meaning: 'The file has changed since that version. `current` has it.'},
  mission_file_unusable: {status: 409, meaning: 'A file under `.pi/agi/` cannot be replaced or moved.'},
  mission_note_repeated: {status: 409, meaning: 'The turn has had its one note.'},

  worker_not_found: {status: 404, meaning: 'The orchestrator has no worker of that name, or none that is active.'},
  worker_name_taken: {status: 409, meaning: 'The orchestrator has already delegated to this name.'},
  worker_active: {status: 409, meaning: 'A worker is at work, and that must end first.'},
  worker_invalid_state: {status: 409, meaning: "The worker's state does not allow this."},
  checkout_shared: {status: 409, meaning: "This cannot be done to a worker, whose checkout is its orchestrator's."},
  sandbox_unavailable: {status: 422, meaning: 'A sandbox was asked for, and bubblewrap is missing or cannot run.'},

  project_not_found: {status: 404, meaning: 'No such project.'},
  project_required: {status: 400, meaning: 'No project follows from the current folder.'},
  project_exists: {status: 409, meaning: 'Another repository has this project name.'},
  project_in_use: {status: 409, meaning: 'The project has live agents, or config.yaml declares it.'},
  project_untrusted: {status: 403, meaning: "A repository's own file asks for something that needs trust."},
  not_a_repository: {status: 422, meaning: 'The path is not a git repository.'},
  repository_empty: {status: 422, meaning: 'The repository has no commits.'},
  repository_unreachable: {status: 502, retryable: true, meaning: 'The repository could not be cloned or fetched.'},
  base_required: {status: 422, meaning: 'HEAD is detached, so there is no branch to work towards.'},
  base_not_found: {status: 404, meaning: 'The repository has no such branch.'},
  checkout_missing: {status: 410, meaning: "The agent's checkout was deleted, or is not made yet."},
  checkout_dirty: {status: 409, meaning: 'The checkout has work that is not committed. `files` lists it.'},
  checkout_busy: {status: 409, meaning: 'A merge or rebase is unfinished in the checkout, or git has it locked.'},
  checkout_pruned: {status: 410, meaning: "The agent's checkout was deleted by `caco prune run`."},
  checkout_read_only: {status: 409, meaning: "The checkout is an observer's, or a friend's that may not be written."},
  friend_not_found: {status: 404, meaning: 'The agent has no clone of such a friend project.'},
  work_unlanded: {status: 409, meaning: 'The agent would end with work in another of its checkouts. `files` lists it.'},
  clone_check_failed: {status: 422, meaning: 'The clone was made, and failed `--check`. `checks` has each result.'},
  pull_request_unavailable: {status: 422, meaning: 'The pull request cannot be read, or is not open.'},
  submodule_unpushed: {status: 409, meaning: 'A submodule is at a commit that only this checkout has.'},
  nested_repository: {status: 409, meaning: 'The checkout holds another repository, whose files would not land.'},
  checkpoint_not_found: {status: 404, meaning: 'The agent has had no such turn, or has no such checkpoint.'},
  decision_point_not_found: {status: 404, meaning: 'The agent has no such decision point.'},
  rebase_failed: {status: 409, meaning: 'git could not begin or go on with the rebase.'},

  profile_not_found: {status: 404, meaning: 'No such profile.'},
  profile_invalid: {status: 422, meaning: 'A profile has errors.'},
  runtime_not_found: {status: 422, meaning: 'The agent CLI is not installed, or no type was given and none is.'},
  node_not_found: {status: 404, meaning: 'No such node.'},
  node_unreachable: {status: 503, retryable: true, meaning: 'The node did not get the call. `node` names it.'},
  node_ineligible: {status: 409, meaning: 'No node can take the agent. `nodes` has the reasons of each.'},
  node_invalid_state: {status: 409, meaning: 'The node is reachable, or it and another disagree on a home.'},
  cluster_unavailable: {status: 503, retryable: true, meaning: 'The broker could not be started or reached.'},
  cluster_unauthorized: {status: 401, meaning: 'The broker refused the token.'},
  cluster_invalid_state: {
    status: 409,
    meaning: 'This node is in no cluster or in another, has a name that is taken, or cannot leave.',
  },
  compute_not_found: {status: 404, meaning: 'No such compute provider, or no default one.'},
  compute_over_budget: {status: 409, meaning: "Another machine could go past the provider's `daily_usd`."},
  machine_not_found: {status: 404, meaning: 'This node has made no such machine.'},
  machine_kept: {status: 409, retryable: true, meaning: 'The machine is not destroyed yet. `machine` has its record.'},
  artifacts_invalid: {status: 422, meaning: 'The manifest has a fault, or names a file that cannot be taken.'},
  host_unavailable: {status: 503, retryable: true, meaning: 'tmux or Herdr is missing, too old or does not answer.'},

  agent_not_found: {status: 404, meaning: 'No agent matches.'},
  fork_not_found: {status: 404, meaning: 'The agent has no such open fork, or has several and none was named.'},
  recording_not_found: {status: 404, meaning: 'The agent, or that run of it, has no recording and no transcript.'},
  search_too_slow: {status: 422, meaning: 'A regular expression, or a search that had found nothing, took too long.'},
  pane_not_found: {status: 404, meaning: 'The tmux or Herdr server has no such pane.'},
  agent_borrowed: {status: 409, meaning: "This would touch a borrowed agent's processes or checkout."},
  agent_ambiguous: {status: 409, meaning: 'Several agents match. `candidates` lists them.'},
  agent_name_taken: {status: 409, meaning: 'Another agent of the project has this name.'},
  agent_invalid_state: {status: 409, meaning: "The agent's state does not allow this."},
  agent_start_failed: {status: 422, meaning: 'The agent was recorded, and failed before it was ready.'},
  agent_start_interrupted: {status: 409, retryable: true, meaning: 'The agent was stopped while it started.'},
  agent_not_completed: {status: 422, meaning: 'The agent failed or was stopped. `agent` has its record.'},
  agent_unfinished: {status: 409, meaning: 'The wait is over, and the agent goes on. `agent` has its record.'},
  agent_stop_in_progress: {status: 409, retryable: true, meaning: 'A stop or discard has not finished.'},
  agent_stop_failed: {status: 500, retryable: true, meaning: 'Some of its processes would not end.'},
  agent_lifecycle_backpressured: {status: 409, retryable: true, meaning: 'Another operation holds the agent.'},
  agent_lifecycle_transport_error: {status: 503, meaning: 'The reply was lost. Check the status before retrying.'},
  agent_resume_transport_error: {status: 503, retryable: true, meaning: 'The reply to a resume was lost.'},

  message_undelivered: {status: 409, meaning: 'The message was not delivered. `receipt` has its record.'},
  message_unconfirmed: {status: 409, meaning: 'The message still waits, or its fate is unknown. Do not send it again.'},
  message_queue_full: {status: 429, retryable: true, meaning: '1,000 messages already wait for this agent.'},
  loop_not_found: {status: 404, meaning: 'No such loop.'},
  choice_not_found: {status: 404, meaning: 'No choice matches, or several do.'},
  choice_closed: {status: 409, meaning: 'The choice has been answered, or is no longer asked.'},
  choice_not_taken: {status: 409, retryable: true, meaning: "The agent's dialog did not take the answer."},
  rule_not_found: {status: 404, meaning: 'No such rule.'},

  file_not_found: {status: 404, meaning: "The agent's work has no such file or line."},
  comment_not_found: {status: 404, meaning: 'No such comment waits to be sent.'},
  landing_not_found: {status: 404, meaning: 'No landing matches.'},
  landing_invalid_status: {status: 409, meaning: "The landing's status does not allow this."},
  landing_rejected: {status: 409, meaning: 'The work did not land. `landing` has its record, and `log` its output.'},
  landing_unfinished: {status: 409, meaning: 'The wait is over, and the landing goes on. `landing` has its record.'},

  bead_not_found: {status: 404, meaning: 'No such bead.'},
  bead_none_ready: {status: 404, meaning: 'No bead is ready for this caller.'},
  bead_claimed: {status: 409, meaning: 'Another holds the bead. `assignee` says who.'},
  bead_not_held: {status: 409, meaning: 'The caller does not hold the bead, or no longer does.'},
  bead_blocked: {status: 409, meaning: 'The bead waits for others. `blocked_by` lists them.'},
  bead_closed: {status: 409, meaning: 'The bead is closed, or is landing.'},
  bead_changed: {status: 409, retryable: true, meaning: 'The bead was moved while this was checked.'},
  bead_stacked: {status: 409, meaning: 'The commit contains the work of another bead, which has not landed.'},
  bead_cycle: {status: 409, meaning: 'The dependency would make a cycle. `cycle` has it.'},
  import_invalid: {status: 422, meaning: 'The text to import has a fault. The message names its line.'},
  queue_not_found: {status: 404, meaning: 'The board has no such queue.'},
  move_not_allowed: {status: 409, meaning: "The bead's queue has no such move. `moves` lists those that it has."},
  evidence_missing: {status: 409, meaning: 'The move needs evidence. `missing` lists it.'},
  role_not_found: {status: 404, meaning: 'The project has no such role.'},
  role_start_failed: {status: 422, meaning: 'A role could not start. `roles` has the `problem` of each.'},
  turn_not_found: {status: 404, meaning: 'The role has no log of such a turn.'},
  agent_driven: {status: 409, meaning: 'This cannot be done to an agent that the board drives.'},

  stand_profile_not_found: {status: 404, meaning: 'The project has no stand, or its stand has no such profile.'},
  stand_not_held: {status: 409, meaning: "There is no such lease, or it is another's."},
  stand_not_ready: {status: 409, meaning: 'The lease is still queued, or being deployed.'},
  stand_lease_ended: {
    status: 409,
    meaning: 'It ended before it was ready. `lease` has its record, and `log` its output.',
  },

  llm_not_configured: {status: 422, meaning: 'The model has no entry under `llm`, or its key or program is missing.'},
  llm_unauthorized: {status: 502, meaning: "The model's provider refused the key or the login."},
  llm_rate_limited: {status: 503, retryable: true, meaning: "The model's provider asks for a pause."},
  llm_unavailable: {status: 503, retryable: true, meaning: 'The model could not be reached, or failed.'},
  llm_timeout: {status: 504, retryable: true, meaning: 'The model did not answer before its deadline.'},
  llm_cancelled: {status: 503, retryable: true, meaning: 'The request was given up before the model answered.'},
  llm_bad_reply: {
    status: 502,
    retryable: true,
    meaning: "The model's reply is cut short, or is not what was asked for.",
  },

  suggest_not_found: {status: 404, meaning: 'No such set, item or run.'},
  suggest_ambiguous: {status: 409, meaning: 'Several sets or items match.'},
  suggest_item_invalid: {status: 422, meaning: 'The item is flagged as invalid, and cannot run.'},
  suggest_run_denied_high_risk: {status: 403, meaning: 'The deny list refuses the item.'},
  suggest_run_already_run: {status: 409, meaning: 'The item runs only once and has run, or is running now.'},
  suggest_run_ended: {status: 409, meaning: 'The run is over.'},
  suggest_run_failed: {status: 409, meaning: 'The run did not succeed. `run` has its record, and `log` its output.'},
} satisfies Record<string, ErrorKind>;

export type ErrorCode = keyof typeof errorKinds;

/** An error as programs see it. Some codes add keys, such as `candidates`. */
export interface ErrorBody {
  code: ErrorCode;
  message: string;
  retryable: boolean;
  guidance: string;
  [detail: string]: unknown;
}

export type Envelope<Data = unknown> = {ok: true; data: Data} | {ok: false; error: ErrorBody};

/** A failure that Caco expects, with a code for programs and a next step for people. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly body: ErrorBody;

  constructor(code: ErrorCode, message: string, extra: {guidance: string; [detail: string]: unknown}) {
    super(message);
    // A newer daemon may answer with a code that this table lacks.
    const kind: ErrorKind | undefined = errorKinds[code];
    this.body = {code, message, retryable: kind?.retryable ?? false, ...extra};
  }

  static from({code, message, ...extra}: ErrorBody): Refusal {
    return new Refusal(code, message, extra);
  }
}

/** Each bundle has its own copy of the class, so `instanceof` would miss a refusal from another bundle. */
export function isRefusal(error: unknown, code?: ErrorCode): error is Refusal {
  const refusal = error as Partial<Refusal> | undefined;
  return refusal?.name === 'Refusal' && (code === undefined || refusal.body?.code === code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** In the words of the system, which git repeats, and of SQLite. */
const DISK_FULL = /ENOSPC|EDQUOT|no space left on device|disk quota exceeded|database or disk is full/i;

export function errorBody(error: unknown): ErrorBody {
  if (isRefusal(error)) return error.body;
  if (DISK_FULL.test(messageOf(error))) {
    const guidance = 'Free some room and try again. `caco agent stop` and `caco prune run` usually still work.';
    return new Refusal('disk_full', `The disk is full (${messageOf(error)})`, {guidance}).body;
  }
  return new Refusal('internal_error', messageOf(error), {guidance: 'Run `caco doctor`, and see the daemon log.'}).body;
}

import type {RunStatus} from '../../../daemon-client/records/suggestion.ts';

export interface SetRow {
  id: string;
  node: string;
  scope: string;
  prompt: string | null;
  /** Null where rules made it. */
  model: string | null;
  /** An array of strings, as JSON. */
  notes: string;
  cwd: string;
  created_at: string;
}

export interface ItemRow {
  id: string;
  set_id: string;
  number: number;
  name: string;
  reason: string;
  type: string;
  /** An array of strings, as JSON. */
  args: string | null;
  script: string | null;
  /** The one text that is shown, judged and run. */
  command: string;
  allow_multiple_runs: number;
  parse_error: string | null;
  /** A `Subject`, as JSON. */
  subject: string | null;
  dismissed: number;
  edited_from: string | null;
}

export interface RunRow {
  id: string;
  set_id: string;
  item_id: string;
  number: number;
  request_id: string | null;
  status: RunStatus;
  reason: string;
  /** Set from the order to cancel it. */
  cancel_reason: string | null;
  exit_code: number | null;
  /** `{columns, rows}`, as JSON. */
  size: string;
  /** A `PaneHandle`, as JSON, once it is launched. */
  pane: string | null;
  started_at: string;
  ended_at: string | null;
  /** Set if another node ran it, which alone has its pane and its log. */
  node: string | null;
}

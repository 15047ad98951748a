import type {Dialog, DialogOption} from './reading.ts';
import type {Region, ScreenRule} from './rule.ts';

/** How one agent CLI draws itself. Each pattern is tried on one line, unless it says that it is for a block. */
export interface Layout {
  box: BoxLayout;
  transcript: TranscriptLayout;
  dialog: DialogLayout;
  /** What says that work goes on in the background. */
  background?: {where: readonly Region[]; match: RegExp};
  /** The first match gives the verdict. Any match of a `working` rule means that a turn is under way. */
  rules: readonly BuiltInRule[];
}

export type BuiltInRule = Omit<ScreenRule, 'name' | 'match'> & {name: string; match: RegExp};

/** The box in which a prompt is typed. */
export interface BoxLayout {
  top: RegExp;
  bottom: RegExp;
  /** Where it may have blank lines for edges: a line that then stands a little above it. */
  paddedUnder?: RegExp;
  /** What starts its first line. */
  prompt: RegExp;
  /** A prompt that shows a mode in which text would not go to the model. */
  otherMode?: RegExp;
  placeholder?: RegExp;
  /** A line under the box that shows that the box is a leftover. */
  leftover: RegExp;
}

/** What lies above the box: a series of blocks. */
export interface TranscriptLayout {
  /** The first line of a block. Without it, each paragraph is a block. */
  blockStart?: RegExp;
  /** A block that says nothing of the turn, and may follow the one that does. */
  aside?: RegExp;
  /** A block that may stand between the status and the box. */
  queued?: RegExp;
  /** A block that shows a turn's progress. Without it, the box's top edge does. */
  status?: RegExp;
  /** A block in which the CLI itself reports an error. The report is the first group that matched. */
  notice: RegExp;
  /** Only its colour tells such a report from a reply with the same words. */
  noticeIsRed?: true;
}

export interface DialogLayout {
  /** `rule`: under a line. `rules`: between two. `border`: boxed in. `none`: it follows the transcript. */
  frame: 'rule' | 'rules' | 'border' | 'none';
  /** Its first line, where there is no frame. */
  heading?: RegExp;
  /** The characters that mark the selected option. */
  cursors: string;
  /** The keys that it lists at its foot. */
  keyHints: RegExp;
  /** A line under it that shows that it has been answered. */
  leftover?: RegExp;
  /** A first line that only repeats a part of it, cut to the pane's width. */
  echo?: RegExp;
  /** A line that stands for others which do not fit. */
  elision?: RegExp;
  field: FieldLayout;
  /** The first match names the dialog. */
  known: readonly KnownDialog[];
}

/** Where a question takes an answer of one's own. */
export interface FieldLayout {
  /** The label of the option that leads to it. */
  label: string;
  opensWith?: DialogOption['opensWith'];
  /** The key hints that show that the selected option has become the field. */
  inPlace?: RegExp;
  /** A field that has lines of its own, tried on the whole dialog. The first group is what it holds. */
  block?: RegExp;
  placeholder?: RegExp;
}

export interface KnownDialog {
  /** Tried on its text, options and key hints, as one line. It should sit low, since a short pane loses the top. */
  match: RegExp;
  kind: Dialog['kind'];
  summary: string;
  /** What its options mean, by their labels. */
  meanings?: Partial<Record<'allow' | 'deny' | 'dismiss', RegExp>>;
  /** The label for Enter, where it lists no options. */
  enterMeans?: string;
  /** Enter does not simply choose the selected option, so it must be answered in the terminal. */
  isManual?: true;
}

import {spawnSync} from 'node:child_process';
import {mkdirSync} from 'node:fs';
import {delimiter} from 'node:path';
import {writeFile} from '../files/write-file.ts';
import {findProgram} from '../process/find-program.ts';
import {MOST_PART_BYTES} from './parts.ts';

const GET_WINDOW_SIZE = process.platform === 'linux' ? 0x5413 : 0x40087468;

/** The pane asks for its own pipe, so no output comes before it, and no daemon has to be there. */
const PIPE_THEN_RUN =
  'tmux -S "${TMUX%,*,*}" pipe-pane -t "$TMUX_PANE" "$1" </dev/null >/dev/null 2>&1; shift; exec "$@"';

export interface Recorder {
  /** Holds the recordings of all the runs of one agent. */
  folder: string;
  run: number;
  /** For the whole folder. The oldest parts make room. */
  maxBytes: number;
  /** These never reach the disk. */
  secrets: readonly string[];
  /** A private file, which the recorder deletes as it starts. */
  script: string;
}

/** The system's own comes first, since a version manager's needs an environment that tmux does not have. */
export function findPerl(): string | undefined {
  return findProgram('perl', {PATH: ['/usr/bin', process.env.PATH].filter(Boolean).join(delimiter)});
}

/** It runs Perl and waits for it, which the daemon must not do. */
export function whyNoRecording(): string | undefined {
  const perl = findPerl();
  if (!perl) return 'not installed';
  const {status} = spawnSync(perl, ['-MTime::HiRes', '-e', ''], {env: {}, timeout: 10_000});
  return status === 0 ? undefined : `${perl} lacks Time::HiRes`;
}

/** The command for a tmux pane that records itself and then runs `argv`. Without Perl it only does the latter. */
export function recordedInTmux(argv: readonly string[], recorder: Recorder): readonly string[] {
  const perl = findPerl();
  if (!perl) return argv;
  mkdirSync(recorder.folder, {recursive: true, mode: 0o700});
  writeFile(recorder.script, recorderScript(recorder));
  const pipe = `exec ${pipeWord(perl)} ${pipeWord(recorder.script)} '#{pane_tty}'`;
  return ['/bin/sh', '-c', PIPE_THEN_RUN, 'caco-record', pipe, ...argv];
}

/** One word for a shell, once tmux has expanded `%` and `#`. It would leave `##[` as it is. */
function pipeWord(text: string): string {
  return `'${text
    .replaceAll("'", String.raw`'\''`)
    .replaceAll('#', "##''")
    .replaceAll('%', '%%')}'`;
}

function perlBytes(text: string): string {
  return `pack('H*', '${Buffer.from(text).toString('hex')}')`;
}

/**
 * Writes what `parts.ts` reads. It is Perl because there is one for each pane: a shell would start two processes for
 * each piece of output, and Node takes many times the memory.
 */
function recorderScript({folder, run, maxBytes, secrets}: Omit<Recorder, 'script'>): string {
  return String.raw`
unlink $0;
umask 077;
require Time::HiRes;
chdir ${perlBytes(folder)} or exit 1;
my @secrets = (${secrets.map(perlBytes).join(', ')});
my ($terminal) = @ARGV;
my ($limit, $part_limit) = (${maxBytes}, ${Math.min(MOST_PART_BYTES, Math.floor(maxBytes / 8))});
my ($file, $part, $room, $held) = (undef, 0, 0, '');
my ($rows, $columns) = (24, 80);

sub next_part {
  opendir(my $listing, '.') or exit 1;
  my $total = $part_limit;
  for my $name (reverse sort grep { /^\d+-\d+$/ } readdir $listing) {
    unlink $name if ($total += -s $name) > $limit;
  }
  my $name = sprintf '%09d-%09d', ${run}, ++$part;
  unlink $name;
  open($file, '>:raw', $name) or exit 1;
  $room = $part_limit;
}

sub record {
  my ($text) = @_;
  return if $text eq '';
  # Held open, the terminal would keep tmux from noticing that the pane has ended.
  if (open(my $device, '<', $terminal)) {
    my $size = "\0" x 8;
    ($rows, $columns) = unpack('SS', $size) if ioctl($device, ${GET_WINDOW_SIZE}, $size);
  }
  my $frame = pack('d> n n N/a*', 1000 * Time::HiRes::time(), $columns, $rows, $text);
  next_part() if length($frame) > $room;
  syswrite($file, $frame) == length($frame) or exit 1;
  $room -= length($frame);
}

# Where a secret may have begun that the next read will finish.
sub unfinished_secret {
  my ($text) = @_;
  my $first = length($text);
  for my $secret (@secrets) {
    my $at = length($text) - length($secret);
    while (($at = index($text, substr($secret, 0, 1), $at + 1)) >= 0 && $at < $first) {
      $first = $at if rindex($secret, substr($text, $at), 0) == 0;
    }
  }
  return $first;
}

binmode STDIN;
while (my $amount = sysread(STDIN, $held, 32768, length($held))) {
  for my $secret (@secrets) {
    for (my $at = 0; ($at = index($held, $secret, $at)) >= 0; $at += length($secret)) {
      substr($held, $at, length($secret), '*' x length($secret));
    }
  }
  record(substr($held, 0, unfinished_secret($held), ''));
  # A trickle is gathered into 25 frames a second. A flood must not wait, since tmux keeps all that is unread.
  select(undef, undef, undef, 0.04) if $amount < 2048;
}
record($held);
`;
}

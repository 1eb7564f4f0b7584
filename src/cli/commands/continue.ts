import type { Command } from 'commander';
import { maskSecrets } from '../../../codecs/kit/secrets';
import { codecNamed } from '../../harnesses';
import { nodeHost } from '../../node/host';
import { continueSession } from '../../node/save';
import { splitRange } from '../../sessions/resolve';
import { announceAndResume, type SavedFlags } from '../hand-over';
import { withInput } from '../input';
import {
  examples,
  fromOption,
  inOption,
  keepSecretsOption,
  maxTokensOption,
  partialOption,
  verboseOption,
  withOption,
} from '../options';
import { inline, tell } from '../terminal';

interface Flags extends SavedFlags {
  with?: string;
  from?: string;
  in?: string;
  maxTokens?: number | 'none';
  keepSecrets?: boolean;
  partial?: boolean;
}

async function carryOn(ref: string | undefined, flags: Flags): Promise<void> {
  const { out, dryRun, maxTokens, partial } = flags;
  const target = flags.with && codecNamed(flags.with).id;
  const host = nodeHost();
  const saved = await withInput(host, ref, { from: flags.from, in: flags.in }, ({ session, range }) => {
    const { harness, id, title = '' } = session;
    if (splitRange(ref ?? '')[0] === '' && flags.in === undefined)
      tell(inline(`the newest session of this directory: ${harness} ${id}  ${maskSecrets(title)}`));
    return continueSession(host, session, {
      with: target,
      range,
      out,
      dryRun,
      maxTokens,
      partial,
      redact: !flags.keepSecrets,
    });
  });
  await announceAndResume(host, saved, flags);
}

export function define(program: Command): void {
  program
    .command('continue')
    .alias('resume')
    .description('carry a session on, in another agent or its own')
    .argument(
      '[ref]',
      "an id, a title or a unique part of one, a file, or `-`; may end in #range (default: this directory's newest)",
    )
    .addOption(withOption())
    .addOption(fromOption())
    .addOption(inOption())
    .option('--out <dir>', "save under this folder in place of the agent's own, and start nothing")
    .option('--no-resume', 'save the session, but do not start the agent')
    .option('--dry-run', 'say what would be kept, changed and lost, and write nothing')
    .addOption(maxTokensOption("fit the history into this many tokens (default: the target's budget)"))
    .addOption(keepSecretsOption())
    .addOption(partialOption())
    .option('--json', 'print {harness, id, path, resume, report}, and start nothing')
    .addOption(verboseOption())
    .addHelpText(
      'after',
      examples(
        'txcript continue --with codex',
        "txcript continue 'cart total#1-40' --with pi --dry-run",
        'txcript continue session.json --with claude',
        "txcript continue 'trip plan' --in chatgpt-export.zip --with claude",
      ),
    )
    .action(carryOn);
}

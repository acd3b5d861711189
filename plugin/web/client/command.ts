// The command that carries out a previewed restore.
import { restoreFilesCommand } from '../../rewind/grammar.js'
import { shortId } from './format.js'

export interface Plan {
  id: string
  exact: boolean
  /** Absent for all of them. */
  files: readonly string[] | undefined
}

export function rewindCommand({ id, exact, files }: Plan, scope: 'workspace' | 'all'): string {
  const command = restoreFilesCommand(id, files) + (exact ? ' --exact' : '')
  return scope === 'all' ? command.replace('/rewind workspace', '/rewind') : command
}

/** For a checkpoint that no session owns, which `/rewind` therefore cannot name. */
export function terminalCommand({ id, exact }: Plan, storeDir: string | undefined): string {
  const words = ['retake checkpoint restore', shortId(id), exact && '--exact', storeDir && `--store '${storeDir.replaceAll("'", `'\\''`)}'`]
  return words.filter(Boolean).join(' ')
}

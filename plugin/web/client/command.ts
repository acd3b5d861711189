// The command that carries out a previewed restore.
import { restoreFilesCommand } from '../../rewind/files-command.js'

interface Plan {
  id: string
  exact: boolean
  /** Absent for all of them. */
  files: readonly string[] | undefined
}

export function rewindCommand({ id, exact, files }: Plan, scope: 'workspace' | 'all'): string {
  const command = restoreFilesCommand(id, files) + (exact ? ' --exact' : '')
  return scope === 'all' ? command.replace('/rewind workspace', '/rewind') : command
}

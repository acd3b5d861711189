// The words of the commands' questions and results. What they share with the command line is in src/present.
import type { Language } from '../core/wire.js'

const en = {
  warning: 'WARNING',
  cancel: 'Cancel',
  moreInDetails: '… and more in the details',
  unchanged: 'Nothing was changed.',
  cancelled: (reason: string) => `cancelled: ${reason}. Nothing was changed.`,

  questions: {
    all: 'Rewind to this checkpoint?',
    workspace: 'Restore the files of this checkpoint?',
    session: 'Start a new session from this checkpoint?',
    config: 'Restore the config of this checkpoint?',
  },
  approvals: { all: 'Restore', workspace: 'Restore files', session: 'Replay session', config: 'Restore config' },
  moveNew: (count: number) => `Restore, and move the agent's ${count} new file(s) aside`,
  leaveNew: 'Restore, and leave them',
  takeBackQuestion: 'Take these changes back?',
  takeBack: 'Take back',
  unguardedQuestion: 'Overwrite these files without a guard?',
  unguarded: (count: number) =>
    `no guard can hold ${count} file(s), so undo will not bring them back; they would be moved to the store's folder`,

  foreign: 'WARNING: this checkpoint was not taken in this session',
  earlier: 'WARNING: that step has no checkpoint of its own, so this earlier one may take back more',
  later: 'WARNING: the start of that turn has no checkpoint, so this later one takes back less',
  trackedOnly: 'WARNING: dsh-checkpoint-rewind kept tracked files only, so untracked ones stay as they are',
  oneFolder: (root: string, others: string) =>
    `WARNING: this changes ${root} alone; the session has other checkpoints for ${others}`,
  agentAtWork: 'WARNING: an agent is still working in this workspace, and may change the files again',
  jobAtWork: 'WARNING: a background job is still running in this workspace, and may change the files again',
  noGuard: 'WARNING: preRewindCheckpoint is off, so this cannot be undone',
  previewFailed: (cause: string) => `WARNING: the preview failed (${cause})`,
  createdAreSetAside: 'files that the interrupted restore created would be set aside',
  configWouldChange: (count: number) => `config: ${count} key(s) would change, for every workspace`,
  configUnchanged: 'config: unchanged',
  wouldFork: (hasTurns: boolean) =>
    `a new session would start with ${hasTurns ? 'the turns that had ended by then' : 'no turns'}; this one stays`,
  previewOf: (checkpoint: string) => `preview of ${checkpoint}`,

  restored: (id: string) => `restored checkpoint #${id}`,
  partlyRestored: (id: string) => `only partly restored checkpoint #${id}`,
  writeFailed: (cause: string) => `failed to restore the files (${cause})`,
  halfWritten: 'Some files were written, and the session was not touched. Run "/rewind finish" to try the rest.',
  guardFailed: (cause: string) => `the guard checkpoint could not be taken (${cause})`,
  guard: (id: string) => `rewind guard: ${id} (to take this back: /rewind undo)`,
  configRestored: (isDurable: boolean) =>
    `config: restored ${isDurable ? 'and persisted' : 'in memory only, as this host keeps no settings for it'}`,
  forked: (id: string) => `session: replayed as child session ${id} (this session keeps its history)`,
  worksIn: (folder: string) => `  it works in ${folder}`,
  notIntroduced: (cause: string) =>
    `warning: the new session may lack its title, or its model's notice of the rewind (${cause})`,
  phaseFailed: (phase: 'config' | 'session', cause: string) => `${phase}: failed (${cause})`,
  conflicts: (count: number) =>
    `UNDO_CONFLICT: ${count} file(s) were edited since, on the same lines; add --keep-conflicts to take back the rest`,
  nothingToTakeBack: (isRedo: boolean): string =>
    isRedo ? 'NOT_FOUND: nothing to redo' : 'NOT_FOUND: nothing to undo: no such change to the files still stands',

  howToRestore: '"/undo" takes back the last turn, "/rewind <id>" returns to a checkpoint, "/rewind help" has more',
  help: [
    'take back what the agent did. Each command asks first, and can be taken back itself.',
    '/undo, /redo               the newest turn that changed files; your own edits stay',
    '/rewind revert POINT       one earlier step or turn; what followed stays',
    '/rewind POINT              go back to there: files and conversation',
    '/rewind workspace POINT    files alone; add --move-new, --exact or --files a,b',
    '/rewind session POINT      conversation alone, as a new session',
    '/rewind config POINT       the checkpoint settings',
    '/rewind preview POINT      look first',
    '/rewind undo               take back the last rewind',
    '/rewind diff ID ID         what changed between two checkpoints',
    '/rewind bisect COMMAND     find the step that broke COMMAND',
    '/rewind, /rewind clear     list the checkpoints, or delete them',
    'POINT is an id, latest, turn N, step N, or the text of a note from /checkpoint.',
  ],
}

export type Messages = typeof en

const zh: Messages = {
  warning: '警告',
  cancel: '取消',
  moreInDetails: '… 更多内容见详情',
  unchanged: '未做任何改动。',
  cancelled: reason => `已取消（${reason}）。未做任何改动。`,

  questions: {
    all: '回退到此检查点？',
    workspace: '恢复此检查点的文件？',
    session: '从此检查点开始新会话？',
    config: '恢复此检查点的配置？',
  },
  approvals: { all: '恢复', workspace: '恢复文件', session: '开始新会话', config: '恢复配置' },
  moveNew: count => `恢复，并移走智能体新建的 ${count} 个文件`,
  leaveNew: '恢复，并保留这些文件',
  takeBackQuestion: '撤销这些改动？',
  takeBack: '撤销',
  unguardedQuestion: '在没有保护点的情况下覆盖这些文件？',
  unguarded: count => `保护点无法保存 ${count} 个文件，撤销时不会还原；它们将被移到检查点目录`,

  foreign: '警告：此检查点不属于当前会话',
  earlier: '警告：该步骤没有自己的检查点，这个更早的检查点可能会撤销更多改动',
  later: '警告：该轮开始时没有检查点，这个较晚的检查点撤销的改动较少',
  trackedOnly: '警告：dsh-checkpoint-rewind 只保存了受跟踪的文件，其他文件保持不变',
  oneFolder: (root, others) => `警告：只会改动 ${root}；此会话在 ${others} 还有其他检查点`,
  agentAtWork: '警告：仍有智能体在此工作区中运行，可能会再次改动文件',
  jobAtWork: '警告：仍有后台任务在此工作区中运行，可能会再次改动文件',
  noGuard: '警告：preRewindCheckpoint 已关闭，此操作无法撤销',
  previewFailed: cause => `警告：预览失败（${cause}）`,
  createdAreSetAside: '被中断的恢复所创建的文件将被移走',
  configWouldChange: count => `配置：${count} 项将改变，对所有工作区生效`,
  configUnchanged: '配置：无改动',
  wouldFork: hasTurns => `将开始一个新会话，${hasTurns ? '保留此前已结束的轮次' : '不含任何轮次'}；当前会话保持不变`,
  previewOf: checkpoint => `预览：${checkpoint}`,

  restored: id => `已恢复检查点 #${id}`,
  partlyRestored: id => `仅部分恢复了检查点 #${id}`,
  writeFailed: cause => `无法恢复文件（${cause}）`,
  halfWritten: '部分文件已写入，会话未改动。请运行“/rewind finish”继续。',
  guardFailed: cause => `无法创建保护点（${cause}）`,
  guard: id => `保护点：${id}（如需撤销此操作：/rewind undo）`,
  configRestored: isDurable => `配置：已恢复${isDurable ? '并保存' : '，但此宿主无法保存，仅在本次运行中生效'}`,
  forked: id => `会话：已创建子会话 ${id}（当前会话保留其历史）`,
  worksIn: folder => `  其工作目录为 ${folder}`,
  notIntroduced: cause => `警告：新会话可能缺少标题，或模型未收到回退通知（${cause}）`,
  phaseFailed: (phase, cause) => `${phase === 'config' ? '配置' : '会话'}：失败（${cause}）`,
  conflicts: count => `UNDO_CONFLICT：${count} 个文件的相同行之后又被编辑过；加上 --keep-conflicts 可撤销其余改动`,
  nothingToTakeBack: isRedo => (isRedo ? 'NOT_FOUND：没有可重做的操作' : 'NOT_FOUND：没有可撤销的文件改动'),

  howToRestore: '“/undo”撤销上一轮，“/rewind <id>”回到某个检查点，“/rewind help”查看更多',
  help: [
    '撤销智能体所做的改动。每个命令都会先请你确认，并且自身也可以撤销。',
    '/undo, /redo               最近一轮改动过文件的对话；你自己的编辑会保留',
    '/rewind revert POINT       撤销较早的某个步骤或轮次；之后的改动会保留',
    '/rewind POINT              回到该处：文件和对话',
    '/rewind workspace POINT    仅文件；可加 --move-new、--exact 或 --files a,b',
    '/rewind session POINT      仅对话，作为新会话',
    '/rewind config POINT       检查点设置',
    '/rewind preview POINT      先预览',
    '/rewind undo               撤销上一次回退',
    '/rewind diff ID ID         对比两个检查点',
    '/rewind bisect COMMAND     找出使 COMMAND 失败的步骤',
    '/rewind, /rewind clear     列出或删除检查点',
    'POINT 可以是 id、latest、turn N、step N，或 /checkpoint 备注的文字。',
  ],
}

export const MESSAGES: Record<Language, Messages> = { en, zh }

// What a test or a demo can do with a running host, whichever profile it is in.
import type { Context } from '@deepseek-ai/cordis'
import type { AskUserQuestionAnswerItem, AskUserQuestionItem } from '@deepseek-ai/dsh-user-questions'
import type { Finished, RunOptions } from './programs.ts'

export type Question = AskUserQuestionItem
export type Answer = Omit<AskUserQuestionAnswerItem, 'id'>

/** The person at the keyboard. Throwing dismisses the question. */
export type Answerer = (question: Question) => Answer | Promise<Answer>

export const approve: Answerer = ({ options }) => ({ selected: [options![0]!.label] })
export const cancel: Answerer = () => ({ selected: ['Cancel'] })

export interface CommandOutcome {
  kind: 'success' | 'error'
  text: string
  /** What the command asked, in order. */
  questions: Question[]
}

export interface LoggedEvent {
  type: string
  seq: number
  data: Record<string, unknown>
}

export interface DriverOptions extends Pick<RunOptions, 'env'> {
  /** The entries of a `--patch` file. */
  patch?: object[]
}

export interface Driver {
  /** Starts a session in `cwd` and gives its id. */
  openSession(cwd: string): Promise<string>
  /** Sends a prompt and waits for the end of its turn, or of that many `turns`. A saved session is resumed first. */
  prompt(sessionId: string, text: string, turns?: number): Promise<void>
  /** Runs a slash command. Its questions are cancelled unless `answerer` says otherwise. */
  command(sessionId: string, line: string, answerer?: Answerer): Promise<CommandOutcome>
  history(sessionId: string): Promise<LoggedEvent[]>
  /** Runs `work` inside the host. It travels as source text, so it sees only its arguments. */
  evaluate<Args extends unknown[], T>(work: (ctx: Context, ...args: Args) => T, ...args: Args): Promise<Awaited<T>>
  /** Shuts the host down in good order. Safe to call twice. */
  stop(): Promise<Finished>
}

/** Hands each question to the answerer of the command that is running in its session. */
export class QuestionDesk {
  private readonly running = new Map<string, { answerer: Answerer; questions: Question[] }>()

  async during(
    sessionId: string,
    answerer: Answerer,
    command: () => Promise<Omit<CommandOutcome, 'questions'>>,
  ): Promise<CommandOutcome> {
    const questions: Question[] = []
    this.running.set(sessionId, { answerer, questions })
    try {
      return { ...(await command()), questions }
    } finally {
      this.running.delete(sessionId)
    }
  }

  expects(sessionId: string): boolean {
    return this.running.has(sessionId)
  }

  async answer(sessionId: string, questions: Question[]): Promise<{ answers: AskUserQuestionAnswerItem[] }> {
    const command = this.running.get(sessionId)
    if (!command) throw new Error('nobody expected a question')
    command.questions.push(...questions)
    const answers = questions.map(async question => ({ id: question.id, ...(await command.answerer(question)) }))
    return { answers: await Promise.all(answers) }
  }
}

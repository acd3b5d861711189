import { useEffect, useState, type DependencyList } from 'react'

export interface Load<T> {
  /** While a reload is pending, the value before it. */
  value: T | undefined
  error: string | undefined
  pending: boolean
  reload(): void
}

/** Runs `work` when `inputs` change, and cancels a run that is no longer wanted. */
export function useLoad<T>(work: (signal: AbortSignal) => Promise<T>, inputs: DependencyList): Load<T> {
  const [state, setState] = useState<{ value?: T | undefined; error?: string; pending: boolean }>({ pending: true })
  const [attempt, setAttempt] = useState(0)

  useEffect(() => {
    const controller = new AbortController()
    const { signal } = controller
    setState(({ value }) => ({ value, pending: true }))
    work(signal).then(
      value => signal.aborted || setState({ value, pending: false }),
      (error: Error) => signal.aborted || setState({ error: error.message, pending: false }),
    )
    return () => controller.abort()
  }, [...inputs, attempt])

  return {
    value: state.value,
    error: state.error,
    pending: state.pending,
    reload: () => setAttempt(count => count + 1),
  }
}

/** Asks again after each pause, while the page is on show. An answer that fails leaves the last one. */
export function usePoll<T>(
  ask: (signal: AbortSignal) => Promise<T>,
  pauseMs: number,
  inputs: DependencyList,
): T | undefined {
  const [value, setValue] = useState<T>()
  useEffect(() => {
    const controller = new AbortController()
    const { signal } = controller
    let timer: ReturnType<typeof setTimeout>
    async function poll(): Promise<void> {
      const answer = document.hidden ? undefined : await ask(signal).catch(() => undefined)
      if (signal.aborted) return
      if (answer !== undefined) setValue(answer)
      timer = setTimeout(poll, pauseMs)
    }
    void poll()
    return () => {
      controller.abort()
      clearTimeout(timer)
    }
  }, inputs)
  return value
}

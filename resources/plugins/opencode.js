// Saywell's plugin for OpenCode. `saywell connect opencode` wrote it, and `saywell disconnect opencode` removes it.
// It passes events to the running Saywell and takes its orders. Nothing waits for Saywell.
import { spawn } from 'node:child_process'
import { readFile } from 'node:fs/promises'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

const INVITATION = '{invitation}' // a file that exists while Saywell runs, and names the program that leads to it
const EVENTS = [
  'message.updated', 'message.part.updated', 'message.part.delta', 'session.status', 'session.error', 'todo.updated',
  'permission.asked', 'permission.replied', 'question.asked', 'question.replied', 'question.rejected',
]
const ignore = () => {}

async function tui(api) {
  const { session } = api.state
  const { signal } = api.lifecycle
  const shown = () => api.route.current.params?.sessionID
  const root = (id) => (session.get(id)?.parentID ? root(session.get(id).parentID) : id)
  const prompt = (id) => session.messages(id).findLast((message) => message.role === 'user')
  let write = ignore
  const tell = (method, params) => write({ method, params: { ...params, root: root(params.sessionID), shown: shown() } })
  for (const type of EVENTS) api.event.on(type, (event) => tell(type, event.properties))

  let wasShown // /new has no event: it only goes back to the start page
  const watch = setInterval(() => {
    if (wasShown && !shown()) tell('start.page', { session: crypto.randomUUID() })
    wasShown = shown()
  }, 200).unref()
  signal.addEventListener('abort', () => clearInterval(watch))

  function greet() {
    const [sessionID, version, folder] = [shown(), api.app.version, api.state.path.directory]
    tell('hello', { program: 'opencode', protocol: 1, version, session: sessionID ?? crypto.randomUUID(), folder })
    if ((session.status(sessionID)?.type ?? 'idle') === 'idle' || !prompt(sessionID)) return
    tell('message.updated', { sessionID, info: prompt(sessionID) })
    for (const part of api.state.part(prompt(sessionID).id)) tell('message.part.updated', { sessionID, part })
    const latest = session.messages(sessionID).filter((message) => message.role === 'assistant').slice(-1)
    const running = latest.flatMap(({ id }) => api.state.part(id)).filter((part) => part.state?.status === 'running')
    for (const part of running) tell('message.part.updated', { sessionID, part }) // a request does not name its tool
    for (const request of session.permission(sessionID)) tell('permission.asked', request)
    for (const request of session.question(sessionID)) tell('question.asked', request)
  }

  async function obey(method, params) {
    if (method === 'shown') return { session: root(shown()), prompt: prompt(root(shown())) }
    if (method === 'show') return api.route.navigate('session', params)
    const [noun, verb] = method.split('.')
    return (await api.client[noun][verb](params, { throwOnError: true })).data
  }

  async function converse({ argv: [program, ...args], cwd, env }) {
    const options = { cwd, env: { ...process.env, ...env }, stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true }
    const relay = spawn(program, args, { ...options, signal }).on('error', ignore)
    let welcome = false
    relay.stdin.on('error', ignore)
    try {
      write = (message) => relay.stdin.write(`${JSON.stringify(message)}\n`)
      greet()
      for await (const line of createInterface({ input: relay.stdout })) {
        const { id, method, params } = JSON.parse(line)
        if (method === 'welcome' || method === 'farewell') welcome = method === 'welcome'
        else obey(method, params).then(
          (result) => write({ id, result: result ?? null }),
          (error) => write({ id, error: { message: String(error?.data?.message ?? error?.message ?? error) } }),
        )
      }
    } finally {
      write = ignore
      relay.kill()
    }
    return welcome
  }

  async function follow() {
    for (let refused; !signal.aborted; await sleep(1000, null, { ref: false })) {
      const text = api.state.path.directory && (await readFile(INVITATION, 'utf8').catch(ignore))
      if (text && text !== refused && !(await converse(JSON.parse(text).relay).catch(ignore))) refused = text
    }
  }
  follow().catch(ignore)
}

export default { id: 'saywell', tui }

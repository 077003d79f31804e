import './no-eval.ts'
import './ui/base.css'
import { createRoot } from 'react-dom/client'
import { present } from '#shared/errors.ts'
import { App } from './shell/App.tsx'
import { start } from './shell/start.tsx'
import { TaskWindow } from './tasks/TaskWindow.tsx'

const root = createRoot(present(document.getElementById('root')))
const task = new URLSearchParams(location.search).get('task')

if (task) root.render(<TaskWindow id={task} />)
else {
  root.render(<App />)
  void start()
}

// This file is part of Moodle - http://moodle.org/
//
// Moodle is free software: you can redistribute it and/or modify
// it under the terms of the GNU General Public License as published by
// the Free Software Foundation, either version 3 of the License, or
// (at your option) any later version.
//
// Moodle is distributed in the hope that it will be useful,
// but WITHOUT ANY WARRANTY; without even the implied warranty of
// MERCHANTABILITY or FITNESS FOR A PARTICULAR PURPOSE.  See the
// GNU General Public License for more details.
//
// You should have received a copy of the GNU General Public License
// along with Moodle.  If not, see <http://www.gnu.org/licenses/>.

/**
 * The shell: carries Sameface's tokens to Moodle's server, and shows or covers the quiz as the server says.
 *
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

M.quizaccess_sameface = {
    /**
     * @param {Object} config
     * @param {number} config.attempt The attempt's number.
     * @param {string} config.origin Sameface's origin.
     * @param {string} config.startUrl Launches the check.
     * @param {string} config.endUrl Launches the result.
     * @param {string} config.quizUrl Starts or resumes the attempt.
     * @param {string} config.leaseUrl Takes tokens, and answers with the gate's state.
     */
    shell(config) {
        // Leases come every 20 s, so while all is well the slow poll never fires.
        const SLOW_POLL_MS = 22000;
        const FAST_POLL_MS = 5000;
        const QUIZ_PAGE = /\/mod\/quiz\/(startattempt|attempt|processattempt|summary)\.php$/;

        const root = document.getElementById('quizaccess-sameface-shell');
        const part = Object.fromEntries([...root.querySelectorAll('[data-part]')].map((node) => [node.dataset.part, node]));
        const say = (node, key, value) => {
            const text = key ? M.util.get_string(`state${key}`, 'quizaccess_sameface', value) : '';
            // A screen reader repeats a status that is set again.
            if (node.textContent !== text) {
                node.textContent = text;
            }
        };

        let status = {state: 'shut', open: false};
        let toolLayout = null; // Null until Sameface's frame has spoken.
        let admitted = false; // Whether Sameface has sent this page a start message.
        let quizLoaded = false;
        let unsent = {};
        let unreachable = false; // Whether the last request to Moodle failed.
        let held = null; // Sends the quiz's form, which was held back meanwhile.
        const kept = new Map(); // LTI platform storage, for a frame that may keep no cookie.
        let timer;
        let queue = Promise.resolve();

        const launch = (url) => {
            toolLayout = null;
            admitted = false;
            part.tool.contentWindow.location.replace(url);
        };

        const stopCamera = () => {
            toolLayout = null;
            part.tool.contentWindow.location.replace('about:blank');
        };

        // A form's post would stay in the history, where Back would offer to send it again.
        const openQuiz = () => part.quiz.contentWindow.location.replace(config.quizUrl);

        // Sameface's pages answer posts, so Back in its frame would show the browser's error page. It meets this step first.
        const makeBackLeave = () => {
            window.history.replaceState({leave: true}, '');
            window.history.pushState(null, '');
        };

        const withoutTool = ({state} = status) => ['excused', 'lifted', 'off', 'down', 'barred'].includes(state);

        const render = () => {
            const showQuiz = status.open && quizLoaded;
            if (status.state === 'ended') {
                root.dataset.layout = 'full';
            } else if (withoutTool() || (status.state === 'moved' && admitted)) {
                root.dataset.layout = toolLayout === 'compact' ? 'compact' : 'quiz';
            } else {
                root.dataset.layout = toolLayout ?? 'full';
            }
            // A covered quiz stays loaded, so its timer and its autosave go on.
            part.quiz.style.visibility = showQuiz ? '' : 'hidden';
            part.cover.hidden = showQuiz;
            part.reconnect.hidden = status.open || !admitted || withoutTool();
            say(part.notice, held ? 'offline' : status.open && withoutTool() && status.state);
            if (status.open) {
                say(part.reason, status.wait > 0 && 'waiting', status.waitinwords);
            } else if (status.refused && status.state === 'shut') {
                say(part.reason, 'refused', status.refused);
            } else {
                say(part.reason, (admitted || withoutTool()) && status.state !== 'ended' && status.state);
            }
        };

        const end = (before) => {
            part.tool.contentWindow.postMessage({subject: 'sameface.end'}, config.origin);
            if (status.hurry || before.state !== 'watched') {
                window.location.replace(status.next);
                return;
            }
            // The frame's pages leave the history with it. A reload goes where Continue does.
            part.quiz.remove();
            window.history.replaceState(null, '', status.next);
            part.leave.hidden = part.back.hidden = true;
            part.next.hidden = false;
            part.next.href = status.next;
            part.next.focus();
            launch(config.endUrl);
        };

        const saveTypedAnswers = () => {
            const autosave = part.quiz.contentDocument && part.quiz.contentWindow.M?.mod_quiz?.autosave;
            if (autosave?.dirty) {
                autosave.save_changes();
            }
        };

        const follow = (before) => {
            if (status.state === 'ended') {
                end(before);
                return;
            }
            if (before.open && !status.open) {
                saveTypedAnswers();
            }
            if (status.state === 'moved') {
                // The other device changes the answers, so the page that is loaded here is out of date.
                quizLoaded = false;
            }
            // Once the gate is lifted, the check goes out of sight, and a camera must never run unseen.
            if (['off', 'barred'].includes(status.state) || (status.state === 'lifted' && toolLayout === 'full')) {
                stopCamera();
            }
            if (!toolLayout && withoutTool(before) && !withoutTool()) {
                launch(config.startUrl);
            }
            if (status.open && !status.wait && !quizLoaded && (admitted || withoutTool())) {
                quizLoaded = true;
                openQuiz();
            }
        };

        const exchange = async() => {
            if (status.state === 'ended') {
                return;
            }
            clearTimeout(timer);
            const tokens = unsent;
            unsent = {};
            const before = status;
            try {
                const response = await fetch(config.leaseUrl, {
                    method: 'POST',
                    body: new URLSearchParams({...tokens, attempt: config.attempt, silent: +!toolLayout, sesskey: M.cfg.sesskey}),
                    signal: AbortSignal.timeout(SLOW_POLL_MS),
                });
                const answer = await response.json();
                if (!answer.state) {
                    throw new Error(answer.errorcode);
                }
                status = answer;
            } catch (error) {
                // Not reaching Moodle proves nothing, so the page stays as it is.
                unsent = {...tokens, ...unsent};
                unreachable = true;
                timer = setTimeout(sync, FAST_POLL_MS);
                return;
            }
            const send = held;
            [unreachable, held] = [false, null];
            send?.();
            follow(before);
            render();
            const calm = ['lifted', 'off', 'barred'].includes(status.state)
                || (toolLayout && (status.state === 'watched' || !admitted));
            timer = setTimeout(sync, Math.min(calm ? SLOW_POLL_MS : FAST_POLL_MS, status.wait * 1000 || Infinity));
        };

        // One request at a time, so that an old answer never overwrites a newer one.
        const sync = () => {
            queue = queue.then(exchange, exchange);
        };

        window.addEventListener('message', ({origin, source, data}) => {
            if (origin !== config.origin || source !== part.tool.contentWindow) {
                return;
            }
            if (['lti.put_data', 'lti.get_data'].includes(data?.subject)) {
                if (data.subject === 'lti.put_data') {
                    kept.set(data.key, data.value);
                }
                const answer = {subject: `${data.subject}.response`, key: data.key, value: kept.get(data.key)};
                source.postMessage({...answer, 'message_id': data.message_id}, origin);
            } else if (data?.subject === 'sameface.continue' && status.state === 'ended') {
                window.location.replace(status.next);
            } else if (data?.subject === 'sameface.relaunch') {
                launch(config.startUrl);
            } else if (data?.subject === 'sameface.layout') {
                if (!toolLayout) {
                    makeBackLeave();
                }
                toolLayout = data.size === 'compact' ? 'compact' : 'full';
                render();
            } else if (data?.subject === 'sameface.start') {
                admitted = true;
                unsent = {jwt: data.jwt, lease: data.lease};
                sync();
            } else if (data?.subject === 'sameface.lease') {
                unsent.lease = data.lease;
                sync();
            }
        });

        part.quiz.addEventListener('load', () => {
            const page = part.quiz.contentDocument;
            // Sending a page while offline would lose its answers, and leave the browser's error page.
            page?.addEventListener('submit', (event) => {
                if (unreachable || !navigator.onLine) {
                    event.preventDefault();
                    event.stopImmediatePropagation();
                    held = () => event.target.requestSubmit(event.submitter);
                    render();
                    sync();
                }
            }, true);
            // Any other page would take the quiz's place, so it gets a tab of its own.
            page?.addEventListener('click', ({target}) => {
                const link = target.closest?.('a[href]');
                const leaves = link?.protocol?.startsWith('http') && link.href.split('#')[0] !== page.URL.split('#')[0];
                if (leaves && !(link.origin === window.location.origin && QUIZ_PAGE.test(link.pathname))) {
                    link.target = '_blank';
                }
            }, true);
            // A script or a form can still lead elsewhere.
            part.back.hidden = !page || page.URL === 'about:blank' || QUIZ_PAGE.test(page.location.pathname);
            // On a phone, Moodle's headings push the button that starts a timed quiz out of sight.
            page?.querySelector('#mod_quiz_preflight_form #id_submitbutton')?.scrollIntoView({block: 'nearest'});
            if (page?.URL === 'about:blank' || page?.getElementById('responseform')?.elements.nextpage) {
                return;
            }
            if (!page || page.querySelector('#quizaccess-sameface-needed')) {
                // This page did not load, or the gate turned it away. It is asked for again when there is a lease.
                quizLoaded = false;
                render();
            }
            sync();
        });
        // A page that Sameface loads by itself, as in another language.
        part.tool.addEventListener('load', () => toolLayout && makeBackLeave());
        window.addEventListener('popstate', ({state}) => state?.leave && window.location.replace(part.leave.href));
        part.back.addEventListener('click', openQuiz);
        part.reconnect.addEventListener('click', () => {
            launch(config.startUrl);
            render();
        });

        window.addEventListener('online', sync);
        launch(config.startUrl);
        timer = setTimeout(sync, FAST_POLL_MS);
    },
};

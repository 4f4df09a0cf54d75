"use strict";
const source = document.getElementById("source");
const code = document.getElementById("code");
const buttons = [...document.querySelectorAll("nav button")];
const sourceLines = new Map([...source.querySelectorAll("[data-key]")].map(line => [line.dataset.key, line]));
let codeLines = new Map(); // of the target on show, by key
let chosenKey, visits = 0;

const linesOf = key => codeLines.has(key) ? [sourceLines.get(key), ...codeLines.get(key)] : [];

function mark(name, key) {
    for (const line of document.querySelectorAll("." + name))
        line.classList.remove(name);
    for (const line of linesOf(key))
        line.classList.add(name);
}

function showTarget(target) {
    for (const button of buttons)
        button.setAttribute("aria-pressed", button.value === target);
    for (const element of document.querySelectorAll("[data-target]"))
        element.hidden = element.dataset.target !== target;

    codeLines = new Map();
    for (const line of code.querySelectorAll(`[data-target="${target}"] [data-key]`)) {
        if (!codeLines.has(line.dataset.key))
            codeLines.set(line.dataset.key, []);
        codeLines.get(line.dataset.key).push(line);
    }
    for (const [key, line] of sourceLines) {
        const count = codeLines.get(key)?.length;
        line.classList.remove("linked");
        line.dataset.count = count ?? "";
        line.title = count ? `lines of code: ${count}` : "";
        for (const linked of linesOf(key)) {
            linked.classList.add("linked");
            linked.style.setProperty("--hue", key * 137 % 360); // neighbours get far-apart colours
        }
    }
    mark("chosen", chosenKey);
    codeLines.get(chosenKey)?.[0].scrollIntoView({block: "center"});
}

// Clicking a source line again moves on to the next run of its code.
function choose(line) {
    const key = line.dataset.key;
    visits = key === chosenKey ? visits + 1 : 0;
    chosenKey = key;
    mark("chosen", key);
    const runs = codeLines.get(key).filter(each => each.previousElementSibling?.dataset.key !== key);
    const counterpart = source.contains(line) ? runs[visits % runs.length] : sourceLines.get(key);
    counterpart.scrollIntoView({block: "center"});
}

for (const button of buttons)
    button.onclick = () => showTarget(button.value);
document.onmouseover = event => mark("near", event.target.closest(".linked")?.dataset.key);
document.onclick = event => {
    const line = event.target.closest(".linked");
    if (line)
        choose(line);
};
showTarget("0");

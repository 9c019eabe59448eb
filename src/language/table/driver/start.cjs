// The script that verdikt starts for every JavaScript program.
//
//     node start.cjs check|run COPY_PATH USER_PATH [ARGUMENT...]
//
// `check` checks the syntax, and `run` runs the program. The text comes from COPY_PATH, which is in
// verdikt's cache. Errors and imports use USER_PATH, which is the path of the user's original file.
//
// `run` also sends verdikt *notices*, which are single bytes on descriptor 3. One notice says that Node.js
// has started, so that its start-up is not timed. The others say why the program crashed.

"use strict";

const fs = require("fs");
const Module = require("module");
const path = require("path");

const NOTICE_FD = 3;
const STARTED_NOTICE = "!";
const OUT_OF_MEMORY_NOTICE = "M";
const STACK_OVERFLOW_NOTICE = "S";
const EXCEPTION_NOTICE = "X";

const [action, copyPath, userPath, ...programArguments] = process.argv.slice(2);
const text = fs.readFileSync(copyPath, "utf8");
// If the program is an ES module, `check` writes a second copy here. Only the extension `.mjs` marks an
// ES module in every version of Node.js.
const esModulePath = path.join(__dirname, "solution.mjs");

// Exits with an error unless the syntax is valid. As in Node.js, `.mjs` means an ES module and `.cjs`
// means CommonJS. A `.js` file is CommonJS if it compiles as that, and an ES module otherwise.
function check() {
    const extension = path.extname(userPath).toLowerCase();
    let commonJsError = null;
    if (extension !== ".mjs") {
        commonJsError = findCommonJsError();
        if (commonJsError === null) {
            return;
        }
        if (extension === ".cjs") {
            exitWithSyntaxError(commonJsError);
        }
    }

    fs.writeFileSync(esModulePath, text);
    const result = require("child_process").spawnSync(process.execPath, ["--check", esModulePath]);
    if (result.status === 0) {
        return;
    }
    const looksLikeEsModule = extension === ".mjs" || /^\s*(import|export)\b|\bawait\b/m.test(text);
    if (looksLikeEsModule) {
        // The replacement is a function, so that a `$` in the path has no special meaning.
        exitWithSyntaxError(String(result.stderr).replace(esModulePath, () => userPath));
    } else {
        exitWithSyntaxError(commonJsError);
    }
}

// Compiles the program as CommonJS. Returns the report of the error, or null if there is no error.
function findCommonJsError() {
    const parameters = ["exports", "require", "module", "__filename", "__dirname"];
    try {
        require("vm").compileFunction(text, parameters, { filename: userPath });
        return null;
    } catch (error) {
        return error.stack;
    }
}

function exitWithSyntaxError(report) {
    const withoutStack = report.split("\n    at ")[0];
    fs.writeSync(2, withoutStack + "\n");
    process.exit(1);
}

function crashNotice(error) {
    if (error instanceof RangeError && error.message === "Maximum call stack size exceeded") {
        return STACK_OVERFLOW_NOTICE;
    }
    if (error instanceof RangeError && error.message === "Array buffer allocation failed") {
        return OUT_OF_MEMORY_NOTICE;
    }
    return EXCEPTION_NOTICE;
}

// Removes the frames of Node.js and of this script from an error's stack trace.
function removeInternalFrames(error) {
    const isInternal = (line) => /^\s+at .*\bnode:internal/.test(line) || line.includes(__filename);
    if (error instanceof Error && typeof error.stack === "string") {
        const lines = error.stack.split("\n");
        error.stack = lines.filter((line) => !isInternal(line)).join("\n");
    }
}

// Returns whether the user's file still has the text that was checked, and would load as an ES module.
function canLoadUserFile() {
    try {
        const currentText = fs.readFileSync(userPath, "utf8").replace(/^\uFEFF/, "");
        return currentText === text && nodeTreatsUserFileAsEsModule();
    } catch {
        // The file has been removed, or a package.json is malformed. The copy needs neither file.
        return false;
    }
}

function nodeTreatsUserFileAsEsModule() {
    const extension = path.extname(userPath);
    if (extension !== ".js") {
        return extension === ".mjs";
    }
    const type = packageType(path.dirname(userPath));
    if (type !== undefined) {
        return type === "module";
    }
    // The versions of Node.js that can `require` an ES module also recognise one by its syntax.
    return process.features.require_module === true;
}

// Returns the `type` in the nearest package.json at or above `folder`, or undefined if there is none.
function packageType(folder) {
    const manifestPath = path.join(folder, "package.json");
    if (fs.existsSync(manifestPath)) {
        return JSON.parse(fs.readFileSync(manifestPath, "utf8")).type;
    }
    const parent = path.dirname(folder);
    return parent === folder ? undefined : packageType(parent);
}

// Loads the parts of Node.js that the first use of `process.stdout` would load, so that they are not timed.
// Using `process.stdout` here would make a pipe non-blocking, and a large `fs.writeSync` would then write
// only part of its data.
function preloadStreamModules() {
    require("stream");
    if (!fs.fstatSync(1).isFile()) {
        require("net");
    }
}

function installCrashNotices() {
    process.once("uncaughtExceptionMonitor", (error) => {
        fs.writeSync(NOTICE_FD, crashNotice(error));
        removeInternalFrames(error);
    });
    // Node.js aborts when its heap is full, so verdikt takes an abort without a notice to mean that.
    const abort = process.abort;
    process.abort = () => {
        fs.writeSync(NOTICE_FD, EXCEPTION_NOTICE);
        abort();
    };
}

function runEsModule() {
    // Node.js reads an ES module from the disk itself. The user's file is better than the copy, because
    // relative imports start from its folder.
    const mainPath = fs.realpathSync(canLoadUserFile() ? userPath : esModulePath);
    // A module finds out whether it is the main module by comparing this argument with its own URL.
    process.argv[1] = mainPath;
    // The program must not see this script as `require.main` or `process.mainModule`.
    process.mainModule = undefined;
    fs.writeSync(NOTICE_FD, STARTED_NOTICE);
    Module.runMain(mainPath);
}

// Loads the program as Node.js loads a main file. So `require` searches the folder of the user's file, and
// `require.main` is the program's module.
function runCommonJs() {
    fs.writeSync(NOTICE_FD, STARTED_NOTICE);
    const main = new Module(".");
    main.filename = userPath;
    main.path = path.dirname(userPath);
    main.paths = Module._nodeModulePaths(main.path);
    process.mainModule = main;
    require.cache[userPath] = main;
    main._compile(text, userPath);
}

function run() {
    process.argv = [process.argv[0], userPath, ...programArguments];
    installCrashNotices();
    preloadStreamModules();
    if (fs.existsSync(esModulePath)) {
        runEsModule();
    } else {
        runCommonJs();
    }
}

if (action === "check") {
    check();
} else {
    run();
}

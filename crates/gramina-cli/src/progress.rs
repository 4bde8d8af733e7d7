//! A progress bar that shows only on a terminal, and only once the work proves long.

use std::io::IsTerminal;
use std::time::Duration;

use gramina::{Control, Progress};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(400);

/// Runs `work` with a control that reports to a bar.
pub fn with_bar<T>(control: Control, work: impl FnOnce(&Control) -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work(&control);
    }
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {percent}% {elapsed}")
        .expect("the template is valid");
    let bar = ProgressBar::hidden().with_style(style.progress_chars("=> "));
    let shared = bar.clone();
    let result = work(&control.with_progress(move |Progress { stage, done, total }| {
        if shared.elapsed() < PATIENCE {
            return;
        }
        if shared.message() != stage {
            shared.set_draw_target(ProgressDrawTarget::stderr());
            shared.set_message(stage.to_owned());
            shared.enable_steady_tick(Duration::from_millis(250));
        }
        shared.update(|state| {
            state.set_len(total);
            state.set_pos(done);
        });
    }));
    bar.finish_and_clear();
    result
}

/// Makes Ctrl-C end a search with the best model so far, and a second one end the program.
pub fn stop_on_interrupt(control: Control) {
    let mut pressed = false;
    // If the handler cannot be set, Ctrl-C keeps its usual meaning.
    _ = ctrlc::set_handler(move || {
        if std::mem::replace(&mut pressed, true) {
            std::process::exit(130);
        }
        control.stop();
    });
}

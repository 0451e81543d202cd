#include "xtrain/train/runner.h"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>
#include <ranges>
#include "xtrain/base/log.h"
#include "xtrain/base/profile.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/train/epoch_timer.h"
#include "xtrain/train/memory_estimate.h"
#include "xtrain/train/progress_bar.h"
#include "xtrain/train/training_log.h"

namespace xtrain {
namespace {

const RunSetup& make_ready(const RunSetup* setup, const TrainingRegimen& regimen) {
  regimen.optimizer().assign_rates(setup->groups);
  if (!compute_device().is_cpu()) return *setup;
  // Training keeps these copies of the weights: gradients, best weights, moments and any average.
  const int copies =
      2 + regimen.optimizer().moment_count() + (regimen.settings().ema_decay ? 1 : 0);
  MemoryEstimate(setup->groups, copies).expect_to_fit();
  return *setup;
}

}  // namespace

Runner::Runner(TrainingRegimen& regimen, const RunSetup& setup)
    : regimen_(regimen),
      setup_(make_ready(&setup, regimen)),
      optimizer_(regimen.optimizer()),
      saver_(setup.files.state()),
      keeper_(setup, regimen.settings().ema_decay, regimen.checkpoint_policy().get(),
              saver_.files()),
      learner_(regimen, setup.groups, setup.random, setup.process_group),
      platform_(platform()) {
  optimizer_.attach(setup.groups);
  saver_.add("runner", *this);
  saver_.add("weights", keeper_);
  saver_.add("optimizer", optimizer_);
  for (size_t i = 0; TrainingTask* task : regimen.tasks()) {
    saver_.add(fmt::format("task_{}", i++), *task);
  }

  const auto lacks = [&](Trait trait) {
    return std::ranges::none_of(regimen.settings().attachments,
                                [&](const auto& own) { return own.has(trait); });
  };
  attach("log", std::make_shared<TrainingLog>(setup.json_log, regimen.tasks().front()->reporting(),
                                              setup.varied_settings));
  if (lacks(kTimesEpochs)) attach("timer", std::make_shared<EpochTimer>());
  if (lacks(kShowsProgress) && log::on_terminal()) {
    attach("bar", std::make_shared<ProgressBar>(ProgressBar::Args{}));
  }
  for (const Named<Attachment>& own : regimen.attachments()) {
    attach(join_path(own.path, own.tag), own.object);
  }
  for (const Named<Stateful>& part : setup.stateful) {
    if (!saver_.has(*part.object)) saver_.add(part.path, *part.object);
  }
}

void Runner::attach(const std::string& name, std::shared_ptr<Attachment> attachment) {
  saver_.add(name, *attachment, /*optional=*/true);
  attachments_.push_back(std::move(attachment));
}

void Runner::open(bool resuming, const std::function<void()>& read_others) {
  if (resuming && saver_.restore()) {
    log::info("Resuming {} after {}", stage().name(), count_of(step_, "update"));
    if (platform_ != platform()) {
      log::warn(
          "this run began with {} and goes on with {}; its bytes may differ from an unbroken run's",
          platform_, platform());
    }
  }
  for (TrainingTask* task : regimen_.tasks()) {
    task->feed().open(saver_.files(), [&] {
      task->validator().prepare(task->feed().reloads());
      if (task == regimen_.tasks().front()) read_others();
    });
  }
  regimen_.prepare();
  if (step_ == 0) learner_.try_longest_pairs();
  plan_schedule();
}

// Sets the length of the learning-rate schedule. It is kept while the limits are unchanged, so that
// resuming changes nothing. With new limits, the rate goes on as if the run had always had them.
void Runner::plan_schedule() {
  std::optional<int64_t> planned = regimen_.planned_updates();
  if (planned) planned = std::llround(static_cast<double>(*planned) * setup_.schedule_stretch);
  const auto runs_out = [&] {
    // Epochs differ in length by a batch or so, hence the margin of 2%.
    const std::optional<int64_t> end = optimizer_.schedule_end();
    return end && planned && *planned > *end + (*end / 50);
  };
  std::string limits;
  const auto note = [&](const Limits& own) {
    limits +=
        fmt::format("{} {} ", own.run_for_epochs.value_or(-1), own.run_for_steps.value_or(-1));
  };
  note(stage().limits());
  for (const TrainingTask* task : regimen_.tasks()) note(task->limits());
  if (planned && (planned_limits_ ? *planned_limits_ != limits : runs_out())) {
    optimizer_.forget_plan();
  }
  planned_limits_ = limits;
  optimizer_.plan(planned);
  if (runs_out()) {
    log::warn("the schedule runs out after update {} of about {}; the rate then stays at {:.3g}",
              *optimizer_.schedule_end(), *planned, optimizer_.rate(*planned));
  }
}

void Runner::run() {
  int64_t weights = 0;
  int64_t frozen = 0;
  for (const auto& group : setup_.groups)
    (group.object->frozen() ? frozen : weights) += group.object->count_weights();
  log::info("Training {}: {} parameters{}, with {}", stage().name(), weights,
            frozen > 0 ? fmt::format(" and {} frozen ones", frozen) : "", platform());
  since_start_.lap();
  keeper_.publish();
  {
    const DeferredSignals deferred;
    try {
      train();
    } catch (...) {
      if (saver_.has_unsaved_mark() && keeper_.is_finite()) save_marked_state();
      if (stop_requested()) log::info("Stopped; the same command continues the run");
      throw;
    }
  }
  stop_if_requested();
  close();
}

void Runner::train() {
  emit(&Attachment::started);
  if (stage().place().in_epoch) emit(&Attachment::epoch_started, true);
  run_stage();
  while (regimen_.has_next_stage()) {
    make_last_checkpoint();
    saver_.forget();
    regimen_.begin_next_stage(step_, seconds());
    checkpoint_step_.reset();
    keeper_.forget_checkpoints();
    log::info("Going on with {}", regimen_.label_of(*regimen_.window(step_ + 1).front()));
    run_stage();
  }
  if (saver_.has_unsaved_mark()) save_marked_state();
  closing_ = true;
}

void Runner::run_stage() {
  reach_safe_point(false);
  while (true) {
    const bool at_zero = regimen_.settings().dev_zero && !checkpoint_step_;
    for (TrainingTask* task : stage().other_tasks()) {
      if (at_zero || task->checkpoint_due()) report(*task);
    }
    if (at_zero || stage().checkpoint_due(step_)) make_checkpoint();
    if (stage().is_over(step_, seconds())) return catch_up();
    make_update();
  }
}

void Runner::make_update() {
  const std::vector<TrainingTask*> tasks = regimen_.window(step_ + 1);
  const auto advances = [&](const TrainingTask* task) { return stage().advances_with(*task); };
  if (const auto left = stage().batches_left();
      left && *left < std::ranges::count_if(tasks, advances) && !regimen_.has_next_stage()) {
    // This last update is short of batches, which a longer run would take from the next epoch. So
    // the state before it is the last one to be saved.
    catch_up();
    if (saver_.has_unsaved_mark()) save_marked_state();
    closing_ = true;
  }
  const Stopwatch watch;
  const Window window = accumulate(tasks);
  const bool per_token = regimen_.settings().loss_comb_method == LossCombination::token;
  const double scale = per_token ? 1 / static_cast<double>(window.trg_tokens) : 1;

  readbacks_.settle(step_);
  saver_.forget();
  ++step_;
  if (runs_ahead()) {
    const Tensor figures = optimizer_.queue_update(step_, scale, window.loss);
    keeper_.after_update(step_);
    window.stats->seconds = watch.seconds();
    readbacks_.add(step_, figures, [this, stats = window.stats, now = progress()](auto read) {
      note_update(now, *stats, optimizer_.settle(read));
    });
  } else {
    readbacks_.settle();
    const Optimizer::Update update =
        optimizer_.update(step_, std::isfinite(window.stats->batches.loss) ? scale : NAN);
    keeper_.after_update(step_);
    window.stats->seconds = watch.seconds();
    note_update(progress(), *window.stats, update);
  }
  end_epoch_if_done();
  for (TrainingTask* task : stage().other_tasks()) task->feed().end_epoch_if_done();
  reach_safe_point(false);
}

void Runner::note_update(const Progress& now, UpdateStats stats, const Optimizer::Update& update) {
  stats.gradient_norm = update.gradient_norm;
  stats.skipped = update.outcome != Optimizer::Outcome::applied;
  non_finite_streak_ =
      update.outcome == Optimizer::Outcome::non_finite ? non_finite_streak_ + 1 : 0;
  if (non_finite_streak_ > 0) {
    log::warn("update {} is skipped: its loss or gradient is not finite", now.step);
  }
  if (non_finite_streak_ >= regimen_.settings().max_non_finite_updates) {
    throw Error(
        "{} in a row had a non-finite loss or gradient (max_non_finite_updates); lower the "
        "learning rate",
        count_of(non_finite_streak_, "update"));
  }
  emit_at(now, &Attachment::updated, stats);
}

Runner::Window Runner::accumulate(const std::vector<TrainingTask*>& tasks) {
  Window window;
  for (size_t i = 0; i < tasks.size() && has_batch_for(*tasks[i]); ++i) {
    TrainingTask& task = *tasks[i];
    // Check for a stop between batches, since a window can be long. The last mark is then saved.
    if (!runs_ahead()) stop_if_requested();
    if (stage().advances_with(task)) {
      end_epoch_if_done();
      if (!stage().place().in_epoch) {
        stage().begin_epoch();
        emit(&Attachment::epoch_started, false);
      }
    }
    Batch batch = stage().next_batch(task);
    task.feed().vary(batch, {step_ + 1, optimizer_.planned_updates()});
    const bool last = i + 1 == tasks.size() || !has_batch_for(*tasks[i + 1]);
    const auto [loss, tallies] = learner_.learn(task, batch, {step_, i == 0, last});

    BatchStats own{0, std::ssize(batch), batch.src.token_count(), batch.trg.token_count(), tallies};
    window.loss = i == 0 ? loss : window.loss.add(loss);
    window.trg_tokens += own.trg_tokens;
    readbacks_.add(step_ + 1, loss,
                   [this, &task, own, stats = window.stats, now = progress()](auto read) mutable {
                     own.loss = read[0];
                     if (regimen_.tasks().size() > 1) {
                       own.tallies.add(regimen_.label_of(task) + " loss", own.loss,
                                       static_cast<double>(own.trg_tokens - own.sentences));
                     }
                     stats->batches += own;
                     emit_at(now, &Attachment::batch_done, own);
                   });
  }
  return window;
}

// Whether updates are queued on the device without waiting for their results. This skips marks, so
// it is off with several ranks: they wait for each other anyway, and if one dies there must be a
// mark to save.
bool Runner::runs_ahead() const {
  return setup_.process_group == nullptr && optimizer_.can_queue();
}

bool Runner::has_batch_for(const TrainingTask& task) const {
  return !stage().advances_with(task) || stage().batches_left() != 0;
}

void Runner::end_epoch_if_done() {
  if (!stage().end_epoch_if_done()) return;
  readbacks_.settle();
  EpochResults results;
  for (const auto& attachment : attachments_) attachment->contribute(results);
  emit(&Attachment::epoch_finished, results);
}

void Runner::report(TrainingTask& other_task) {
  catch_up();
  Checkpoint checkpoint{.verdict = Verdict::keep};
  if (other_task.validator().score_count() > 0) {
    keeper_.with_evaluated_weights([&] {
      checkpoint.scores = other_task.validator().evaluate(regimen_.label_of(other_task));
    });
    emit(&Attachment::checkpointed, checkpoint);
  }
  other_task.note_checkpoint();
}

void Runner::make_checkpoint() {
  catch_up();
  Validator& validator = stage().validator();
  Checkpoint checkpoint;
  keeper_.with_evaluated_weights([&] {
    std::vector<Score> scores = validator.evaluate();
    saver_.forget();
    checkpoint = validator.decide(std::move(scores));
    keeper_.record(progress(), checkpoint);
  });
  checkpoint.steps_made = stage().steps_made();
  checkpoint.samples = validator.samples();
  stage().note_checkpoint(step_);
  checkpoint_step_ = step_;
  emit(&Attachment::checkpointed, checkpoint);
  const bool restart = checkpoint.verdict == Verdict::restart;
  if (restart) {
    optimizer_.restart();
    keeper_.revert();
  }
  if (restart || checkpoint.verdict == Verdict::decay) {
    optimizer_.decay(validator.decay_factor());
    emit(&Attachment::decayed, validator.decay_factor(), restart);
  }
  reach_safe_point(true);
}

void Runner::make_last_checkpoint() {
  if (step_ > checkpoint_step_.value_or(0)) make_checkpoint();
}

// Marks the state and saves it if that is due. The model file is written after the state, since a
// resumed run can write it again from the state.
void Runner::reach_safe_point(bool must_save) {
  const bool stopping = stop_requested();
  const bool saving =
      must_save || saver_.minutes_since_save() >= regimen_.settings().save_every_minutes;
  if (saving || stopping || readbacks_.empty()) mark_state();
  if (saving && !closing_) save_marked_state();
  if (must_save) keeper_.publish();
  if (stopping) stop_if_requested();
}

void Runner::mark_state() {
  readbacks_.settle();
  if (!closing_) saver_.mark();
}

// Waits for the device and marks the state, if the last safe point skipped that to keep running
// ahead.
void Runner::catch_up() {
  if (!readbacks_.empty()) mark_state();
}

void Runner::save_marked_state() {
  const InPhase phase(Phase::saving);
  if (!keeper_.is_finite()) {
    throw Error("the weights have diverged and are not saved; lower the learning rate");
  }
  for (const auto& attachment : attachments_) attachment->saving();
  keeper_.secure_frozen_weights(step_);
  saver_.save();
}

void Runner::close() {
  make_last_checkpoint();
  if (keeper_.finish(progress())) {
    for (const Score& score : stage().validator().evaluate())
      log::info("Its dev {}", score.describe());
  }
  emit(&Attachment::finished);
  warn_of_untrained_parts();
  for (TrainingTask* task : regimen_.tasks()) task->feed().close();
}

void Runner::warn_of_untrained_parts() const {
  const auto untrained = [](const Optimizer::Slot& slot) { return slot.updates == 0; };
  if (std::ranges::all_of(optimizer_.slots(), untrained)) return;  // A restart resets all counts.
  std::vector<std::string> paths;
  for (const Optimizer::Slot& slot : optimizer_.slots() | std::views::reverse) {
    const bool is_to_learn = !slot.group.origin && slot.group.object->rate_factor() > 0;
    if (untrained(slot) && is_to_learn) paths.push_back(slot.group.path);
  }
  if (!paths.empty()) log::warn("no task has trained {}", fmt::join(paths, ", "));
}

Progress Runner::progress() const {
  const TrainingStage::Place at = stage().place();
  return {.step = step_,
          .epoch = at.epoch,
          .last_epoch = stage().limits().run_for_epochs,
          .sentences = at.done,
          .epoch_size = at.size,
          .rate = optimizer_.rate(std::max<int64_t>(step_, 1)),
          .seconds = seconds(),
          .unit = at.unit};
}

std::string Runner::platform() const {
  if (setup_.process_group == nullptr) return describe_platform();
  return fmt::format("{} ranks of {}", setup_.process_group->ranks().count(), describe_platform());
}

void Runner::exchange(const State& state) {
  state.field("step", step_);
  state.field("checkpoint_step", checkpoint_step_);
  state.field("non_finite_streak", non_finite_streak_);
  state.field("platform", platform_);
  state.field("planned_limits", planned_limits_);
  double so_far = seconds();
  state.field("seconds", so_far);
  if (state.restoring()) earlier_seconds_ = so_far;
}

}  // namespace xtrain

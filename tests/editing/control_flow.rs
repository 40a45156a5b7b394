//! Splitting, redirecting and removing blocks: text in, and text out.

use glspv::ir::{Block, Cfg, Editor, Executable, Handle};

/// A stage whose function is `blocks`.
fn parse(blocks: &str) -> Executable {
    let text =
        format!("compute main work_group_size(1, 1, 1)\nfunction main() -> void {{\n{blocks}\n}}");
    text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Asserts that `edit` turns `before` into valid IR that prints as `after` does.
#[track_caller]
fn assert_edit(before: &str, edit: impl FnOnce(&mut Editor<'_>), after: &str) {
    let mut stage = parse(before);
    edit(&mut stage.entry_editor());
    stage.validate().unwrap_or_else(|error| panic!("{error}\n{stage}"));
    pretty_assertions::assert_eq!(stage.to_string(), parse(after).to_string());
}

/// The parser numbers blocks in the order that the text first mentions them.
fn blocks<const N: usize>() -> [Block; N] {
    std::array::from_fn(Block::from_index)
}

const DIAMOND: &str = "
    entry:
      %c: bool = i_equal 1u, 2u
      if %c left, right merge(join)
    left:
      %a: uint = i_add 1u, 2u
      %b: uint = i_mul %a, 3u
      branch join
    right:
      branch join
    join:
      %p: uint = phi left: %b, right: 5u
      %q: uint = i_add %p, 1u
      return";

const SINGLE_BLOCK_LOOP: &str = "
    entry:
      branch head
    head:
      %i: uint = phi entry: 0u, head: %next
      %next: uint = i_add %i, 1u
      %c: bool = u_less_than %next, 4u
      if %c head, done loop_merge(done) continue(head)
    done:
      return";

const LOOP: &str = "
    entry:
      branch head
    head:
      %i: uint = phi entry: 0u, latch: %next
      %c: bool = u_less_than %i, 4u
      if %c body, done loop_merge(done) continue(latch)
    body:
      branch latch
    latch:
      %next: uint = i_add %i, 1u
      branch head
    done:
      %last: uint = phi head: %i
      return";

const SWITCH: &str = "
    entry:
      %s: uint = i_add 1u, 2u
      switch %s 0: first, 1: first, 2: second, default: join merge(join)
    first:
      branch join
    second:
      branch join
    join:
      %p: uint = phi entry: 0u, first: 1u, second: 2u
      return";

#[test]
fn a_split_moves_the_phi_operands_of_successors_to_the_new_block() {
    let [_, left] = blocks();
    let after = DIAMOND.replace("%b: uint", "branch tail\ntail:\n%b: uint");
    let after = after.replace("phi left:", "phi tail:");
    assert_edit(DIAMOND, |editor| _ = editor.function.split_block(left, 1), &after);
}

#[test]
fn a_split_leaves_phis_in_their_block() {
    let [_, _, _, join] = blocks();
    let after = DIAMOND.replace("%q: uint", "branch tail\ntail:\n%q: uint");
    assert_edit(DIAMOND, |editor| _ = editor.function.split_block(join, 0), &after);
}

#[test]
fn a_split_moves_a_selection_with_its_branch() {
    let [entry] = blocks();
    let after = SWITCH.replace("switch %s", "branch tail\ntail:\nswitch %s");
    let after = after.replace("phi entry:", "phi tail:");
    assert_edit(SWITCH, |editor| _ = editor.function.split_block(entry, usize::MAX), &after);
}

#[test]
fn a_split_loop_header_keeps_its_loop() {
    let [_, head] = blocks();
    let after = LOOP
        .replace(" loop_merge(done) continue(latch)", "")
        .replace("%c: bool", "branch tail loop_merge(done) continue(latch)\ntail:\n%c: bool")
        .replace("phi head:", "phi tail:");
    assert_edit(LOOP, |editor| _ = editor.function.split_block(head, 1), &after);
}

#[test]
fn a_split_loop_header_that_branches_two_ways_into_its_body_gains_a_selection() {
    let [_, head] = blocks();
    let arms = "
        left:
          branch latch
        right:
          branch done
        latch:
          branch head
        done:
          return";
    let before = format!(
        "entry:
          branch head
        head:
          if true left, right loop_merge(done) continue(latch) {arms}"
    );
    let after = format!(
        "entry:
          branch head
        head:
          branch tail loop_merge(done) continue(latch)
        tail:
          if true left, right merge(never)
        never:
          unreachable {arms}"
    );
    assert_edit(&before, |editor| _ = editor.function.split_block(head, 0), &after);
}

#[test]
fn a_split_single_block_loop_continues_in_the_new_block() {
    let [_, head] = blocks();
    let after = "
        entry:
          branch head
        head:
          %i: uint = phi entry: 0u, tail: %next
          %next: uint = i_add %i, 1u
          branch tail loop_merge(done) continue(tail)
        tail:
          %c: bool = u_less_than %next, 4u
          if %c head, done
        done:
          return";
    assert_edit(SINGLE_BLOCK_LOOP, |editor| _ = editor.function.split_block(head, 2), after);
}

#[test]
fn every_split_of_every_block_is_valid() {
    for text in [DIAMOND, SINGLE_BLOCK_LOOP, LOOP, SWITCH] {
        let original = parse(text);
        for block in original.functions[original.entry_function()].blocks.handles() {
            for at in 0..4 {
                let mut stage = original.clone();
                let tail = stage.entry_editor().function.split_block(block, at);
                stage.entry_editor().function.split_block(tail, 0);
                stage.entry_editor().function.split_block(block, 0);
                assert_eq!(stage.validate(), Ok(()), "{block:?} at {at}\n{stage}");
            }
        }
    }
}

#[test]
fn a_redirected_edge_gets_its_phi_operands_from_the_caller() {
    let [entry, _, right, join] = blocks();
    let edit = |editor: &mut Editor<'_>| {
        let nine = editor.u32(9);
        editor.function.redirect(entry, right, join, |_| nine);
        editor.remove_unreachable_blocks();
    };
    let after = DIAMOND
        .replace("left, right", "left, join")
        .replace("right:\n      branch join", "")
        .replace("right: 5u", "entry: 9u");
    assert_edit(DIAMOND, edit, &after);
}

#[test]
fn an_edge_that_joins_another_keeps_that_ones_phi_operands() {
    let [entry, first, _, join] = blocks();
    let edit = |editor: &mut Editor<'_>| {
        editor.function.redirect(entry, first, join, |_| panic!("the phi has an operand"));
        editor.remove_unreachable_blocks();
    };
    let after = SWITCH
        .replace("0: first, 1: first", "0: join, 1: join")
        .replace("first:\n      branch join", "")
        .replace("first: 1u, ", "");
    assert_edit(SWITCH, edit, &after);
}

#[test]
fn the_old_target_of_a_redirected_edge_loses_its_phi_operands() {
    let [entry, _, second, join] = blocks();
    let after = SWITCH.replace("default: join", "default: second").replace("entry: 0u, ", "");
    assert_edit(SWITCH, |editor| editor.function.redirect(entry, join, second, |phi| phi), &after);
}

#[test]
fn redirecting_an_edge_that_is_not_there_changes_nothing() {
    let [_, left, right, join] = blocks();
    assert_edit(DIAMOND, |editor| editor.function.redirect(left, right, join, |phi| phi), DIAMOND);
}

#[test]
fn keeping_one_arm_keeps_the_selection() {
    let [entry, _, right] = blocks();
    let edit = |editor: &mut Editor<'_>| {
        editor.function.keep_only_edge(entry, right);
        editor.remove_unreachable_blocks();
    };
    let after = "
        entry:
          %c: bool = i_equal 1u, 2u
          if %c right, right merge(join)
        right:
          branch join
        join:
          %p: uint = phi right: 5u
          %q: uint = i_add %p, 1u
          return";
    assert_edit(DIAMOND, edit, after);
}

#[test]
fn keeping_one_case_leaves_a_switch_to_break_from() {
    let [entry, _, second] = blocks();
    let edit = |editor: &mut Editor<'_>| {
        editor.function.keep_only_edge(entry, second);
        editor.remove_unreachable_blocks();
    };
    let after = "
        entry:
          %s: uint = i_add 1u, 2u
          switch %s default: second merge(join)
        second:
          branch join
        join:
          %p: uint = phi second: 2u
          return";
    assert_edit(SWITCH, edit, after);
}

#[test]
fn an_unreachable_continue_target_stays_as_an_empty_back_edge() {
    let [_, head] = blocks();
    let edit = |editor: &mut Editor<'_>| {
        let done = editor.function.blocks[head].merge.targets().next().unwrap();
        editor.function.keep_only_edge(head, done);
        editor.remove_unreachable_blocks();
    };
    let after = "
        entry:
          branch head
        head:
          %i: uint = phi entry: 0u, latch: uint(undefined)
          %c: bool = u_less_than %i, 4u
          branch done loop_merge(done) continue(latch)
        latch:
          branch head
        done:
          %last: uint = phi head: %i
          return";
    assert_edit(LOOP, edit, after);
}

#[test]
fn an_unreachable_merge_block_stays_as_a_dead_end() {
    let [_, head] = blocks();
    let edit = |editor: &mut Editor<'_>| {
        let body = editor.function.successors(head).next().unwrap();
        editor.function.keep_only_edge(head, body);
        editor.remove_unreachable_blocks();
    };
    let after = LOOP
        .replace("if %c body, done", "branch body")
        .replace("%last: uint = phi head: %i\n      return", "unreachable");
    assert_edit(LOOP, edit, &after);
}

#[test]
fn keeping_any_one_edge_is_valid_if_no_back_edge_is_lost() {
    for text in [DIAMOND, SINGLE_BLOCK_LOOP, LOOP, SWITCH] {
        let original = parse(text);
        let function = &original.functions[original.entry_function()];
        let cfg = Cfg::new(function);
        for block in function.blocks.handles() {
            let back_edge = function.successors(block).find(|&next| cfg.is_back_edge(block, next));
            for target in function.successors(block).map(|next| back_edge.unwrap_or(next)) {
                let mut stage = original.clone();
                stage.entry_editor().function.keep_only_edge(block, target);
                stage.entry_editor().remove_unreachable_blocks();
                assert_eq!(stage.validate(), Ok(()), "{block:?} to {target:?}\n{stage}");
            }
        }
    }
}

//! Tests of the whole product, most of them through the real binary.

#![cfg(feature = "cli")]

mod advice;
mod budget;
mod chunks;
mod cli;
#[cfg(unix)]
mod commands;
mod common;
mod configs;
mod damage;
mod evidence;
mod facts;
mod files;
mod fit;
mod found;
#[cfg(target_os = "linux")]
mod invisible;
mod labels;
mod layers;
mod limits;
mod markdown;
mod output;
#[cfg(unix)]
mod paste;
mod patches;
#[cfg(unix)]
mod pipe;
mod privacy;
mod released;
#[cfg(target_os = "linux")]
mod run;
mod story;
#[cfg(unix)]
mod target;
#[cfg(unix)]
mod terminal;
mod tools;

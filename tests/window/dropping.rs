//! A file manager's half of XDND, the protocol by which files are dropped on an X window.

use std::path::PathBuf;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt as _, EventMask, PropMode, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent,
    WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use crate::desktop::poll;

const VERSION: u32 = 5;

/// Drops the files on `target`, and waits until it has taken them.
pub fn drop_files(display: &str, target: u32, files: &[PathBuf]) {
    let (server, screen) = RustConnection::connect(Some(display)).unwrap();
    let atom = |name: &str| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let (source, root) = (server.generate_id().unwrap(), server.setup().roots[screen].root);
    server.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default()).unwrap();
    server.set_selection_owner(source, atom("XdndSelection"), CURRENT_TIME).unwrap();
    let send = |kind: &str, [a, b, c, d]: [u32; 4]| {
        let message = ClientMessageEvent::new(32, target, atom(kind), [source, a, b, c, d]);
        server.send_event(false, target, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    };

    send("XdndEnter", [VERSION << 24, atom("text/uri-list"), NONE, NONE]);
    send("XdndPosition", [0, 400 << 16 | 300, CURRENT_TIME, atom("XdndActionCopy")]);
    let request = poll("the window has asked for the files", || match server.poll_for_event().unwrap()? {
        Event::SelectionRequest(request) => Some(request),
        _ => None,
    });
    let uri = |file: &PathBuf| format!("file://{}\r\n", file.to_str().unwrap().replace('%', "%25").replace(' ', "%20"));
    let list: String = files.iter().map(uri).collect();
    server.change_property8(PropMode::REPLACE, target, request.property, request.target, list.as_bytes()).unwrap();
    let answer = SelectionNotifyEvent {
        response_type: SELECTION_NOTIFY_EVENT,
        sequence: 0,
        time: request.time,
        requestor: request.requestor,
        selection: request.selection,
        target: request.target,
        property: request.property,
    };
    server.send_event(false, target, EventMask::NO_EVENT, answer).unwrap();
    send("XdndDrop", [0, CURRENT_TIME, 0, 0]);
    let finished = atom("XdndFinished");
    poll("the window has taken the files", || match server.poll_for_event().unwrap()? {
        Event::ClientMessage(message) => (message.type_ == finished).then_some(()),
        _ => None,
    });
}

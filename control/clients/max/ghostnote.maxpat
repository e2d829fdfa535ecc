{
  "patcher": {
    "fileversion": 1,
    "appversion": {"major": 8, "minor": 0, "revision": 0, "architecture": "x64", "modernui": 1},
    "classnamespace": "box",
    "rect": [80, 80, 640, 460],
    "boxes": [
      {"box": {"id": "obj-1", "maxclass": "comment", "text": "ghostnote HOST PORT REPLY_PORT talks OSC with the daemon. Renewing the subscription finds a daemon that has restarted.", "numinlets": 1, "numoutlets": 0, "patching_rect": [20, 10, 580, 34], "linecount": 2}},
      {"box": {"id": "obj-2", "maxclass": "inlet", "numinlets": 0, "numoutlets": 1, "patching_rect": [20, 60, 30, 30], "index": 1, "comment": "Messages, such as /density 0.7"}},
      {"box": {"id": "obj-3", "maxclass": "newobj", "text": "udpsend #1 #2", "numinlets": 1, "numoutlets": 0, "patching_rect": [20, 190, 107, 22]}},
      {"box": {"id": "obj-4", "maxclass": "newobj", "text": "loadbang", "numinlets": 1, "numoutlets": 1, "patching_rect": [160, 60, 72, 22]}},
      {"box": {"id": "obj-5", "maxclass": "newobj", "text": "metro 10000", "numinlets": 2, "numoutlets": 1, "patching_rect": [160, 95, 93, 22]}},
      {"box": {"id": "obj-6", "maxclass": "message", "text": "/subscribe #3", "numinlets": 2, "numoutlets": 1, "patching_rect": [160, 130, 107, 22]}},
      {"box": {"id": "obj-7", "maxclass": "newobj", "text": "freebang", "numinlets": 1, "numoutlets": 1, "patching_rect": [320, 95, 72, 22]}},
      {"box": {"id": "obj-8", "maxclass": "message", "text": "/unsubscribe #3", "numinlets": 2, "numoutlets": 1, "patching_rect": [320, 130, 121, 22]}},
      {"box": {"id": "obj-9", "maxclass": "newobj", "text": "udpreceive #3", "numinlets": 1, "numoutlets": 1, "patching_rect": [20, 250, 107, 22]}},
      {"box": {"id": "obj-10", "maxclass": "newobj", "text": "route /hit /beat /status", "numinlets": 4, "numoutlets": 4, "patching_rect": [20, 285, 184, 22]}},
      {"box": {"id": "obj-11", "maxclass": "newobj", "text": "zl iter 2", "numinlets": 2, "numoutlets": 2, "patching_rect": [320, 340, 79, 22]}},
      {"box": {"id": "obj-12", "maxclass": "outlet", "numinlets": 1, "numoutlets": 0, "patching_rect": [20, 390, 30, 30], "index": 1, "comment": "Replies and changes"}},
      {"box": {"id": "obj-13", "maxclass": "outlet", "numinlets": 1, "numoutlets": 0, "patching_rect": [120, 390, 30, 30], "index": 2, "comment": "Hits: voice and velocity"}},
      {"box": {"id": "obj-14", "maxclass": "outlet", "numinlets": 1, "numoutlets": 0, "patching_rect": [220, 390, 30, 30], "index": 3, "comment": "Beats: bar and beat"}},
      {"box": {"id": "obj-15", "maxclass": "outlet", "numinlets": 1, "numoutlets": 0, "patching_rect": [320, 390, 30, 30], "index": 4, "comment": "Status: a name and a value"}}
    ],
    "lines": [
      {"patchline": {"source": ["obj-2", 0], "destination": ["obj-3", 0]}},
      {"patchline": {"source": ["obj-4", 0], "destination": ["obj-5", 0]}},
      {"patchline": {"source": ["obj-5", 0], "destination": ["obj-6", 0]}},
      {"patchline": {"source": ["obj-6", 0], "destination": ["obj-3", 0]}},
      {"patchline": {"source": ["obj-7", 0], "destination": ["obj-8", 0]}},
      {"patchline": {"source": ["obj-8", 0], "destination": ["obj-3", 0]}},
      {"patchline": {"source": ["obj-9", 0], "destination": ["obj-10", 0]}},
      {"patchline": {"source": ["obj-10", 2], "destination": ["obj-11", 0]}},
      {"patchline": {"source": ["obj-10", 3], "destination": ["obj-12", 0]}},
      {"patchline": {"source": ["obj-10", 0], "destination": ["obj-13", 0]}},
      {"patchline": {"source": ["obj-10", 1], "destination": ["obj-14", 0]}},
      {"patchline": {"source": ["obj-11", 0], "destination": ["obj-15", 0]}}
    ]
  }
}

#nullable enable
using System;
using System.Collections.Generic;
using UnityEngine;

namespace Surefoot
{
    /// <summary>Connects to a server, and keeps an object on each unit in view.</summary>
    public sealed class SurefootPlayer : MonoBehaviour
    {
        /// <summary>The server's name or address.</summary>
        public string Host = "127.0.0.1";

        /// <summary>Its TCP port.</summary>
        public int Port = 7600;

        /// <summary>What it wants to see. Set it from your login, before the component is enabled.</summary>
        [NonSerialized]
        public string Token = "";

        /// <summary>The server's map or mesh, in a file whose name ends in .bytes.</summary>
        public TextAsset? Map;

        /// <summary>What to show for each tag. The first also stands in for tags that have none.</summary>
        public GameObject[] Prefabs = Array.Empty<GameObject>();

        /// <summary>Surefoot's units in one of Unity's.</summary>
        public float UnitsPerMetre = 100;

        private readonly Dictionary<UnitId, View> views = new Dictionary<UnitId, View>();
        private readonly List<UnitId> gone = new List<UnitId>();
        private readonly PoseBuffer poses = new PoseBuffer();
        private TcpLink? link;
        private long frame;
        private string? loggedFailure;

        /// <summary>Is called for each object in each frame, after it was moved. Drive animations from it.</summary>
        public delegate void PoseListener(GameObject view, in UnitPose pose);

        /// <summary>Welcomes, goodbyes, game messages, and what happens to units.</summary>
        public event Action<SessionEvent>? Happened;

        /// <summary>An object was moved.</summary>
        public event PoseListener? Posed;

        /// <summary>For the player's input, while the component is enabled.</summary>
        public Session? Session { get; private set; }

        /// <summary>The object on the player's hero, once there is one.</summary>
        public Transform? Hero { get; private set; }

        /// <summary>Whether the player is in the game on a live connection.</summary>
        public bool IsJoined => link != null && link.IsJoined;

        /// <summary>A position in Surefoot's units.</summary>
        public Point ToPoint(Vector3 position) =>
            new Point(position.x * UnitsPerMetre, position.y * UnitsPerMetre, position.z * UnitsPerMetre);

        /// <summary>A position in Unity's units.</summary>
        public Vector3 ToVector(Point point) => new Vector3((float)point.X, (float)point.Y, (float)point.Z) / UnitsPerMetre;

        private void OnEnable()
        {
            if (Map == null || Prefabs.Length == 0)
            {
                Debug.LogError("SurefootPlayer needs a map and at least one prefab.", this);
                enabled = false;
                return;
            }
            using TerrainMap terrain = TerrainMap.FromBytes(Map.bytes);
            Session = new Session(terrain, new ClientSettings { TravelNear = true });
            link = new TcpLink(Session, Host, Port, new Join { Token = Token });
        }

        private void Update()
        {
            if (link == null || Session == null)
            {
                return;
            }
            link.Receive((long)(Time.realtimeSinceStartupAsDouble * 1e6));
            // A listener may disable the component.
            while (link?.PollEvent() is { } happened)
            {
                LogTrouble(happened);
                Happened?.Invoke(happened);
            }
            if (link?.LastFailure is { } failure && failure != loggedFailure)
            {
                loggedFailure = failure;
                Debug.LogWarning($"Surefoot has no connection to {Host}:{Port}: {failure}", this);
            }
            Session?.Poses(poses);
            Show();
        }

        /// <summary>These would otherwise show only as a hero that does not move.</summary>
        private void LogTrouble(SessionEvent happened)
        {
            if (happened.Which == SessionEvent.Case.Goodbye)
            {
                Debug.LogWarning($"The server said goodbye: {happened.AsGoodbye().Reason}", this);
            }
            else if (happened.Which == SessionEvent.Case.Client && happened.AsClient().Which == ClientEvent.Case.WrongMap)
            {
                Debug.LogWarning("The server has another map. Restart it with the file that is in Map.", this);
            }
        }

        /// <summary>After every script's Update, so that this frame's input goes out in this frame.</summary>
        private void LateUpdate() => link?.Send();

        private void OnDisable()
        {
            link?.Dispose();
            link = null;
            Session?.Dispose();
            Session = null;
            Show();
        }

        private void Show()
        {
            frame++;
            Hero = null;
            foreach (ref readonly UnitPose pose in poses)
            {
                if (Session != null)
                {
                    Place(pose);
                }
            }
            gone.Clear();
            foreach (KeyValuePair<UnitId, View> entry in views)
            {
                if (entry.Value.LastFrame != frame)
                {
                    gone.Add(entry.Key);
                    Destroy(entry.Value.Body);
                }
            }
            foreach (UnitId unit in gone)
            {
                views.Remove(unit);
            }
        }

        private void Place(in UnitPose pose)
        {
            if (!views.TryGetValue(pose.Unit, out View view) || view.Tag != pose.Tag || view.Body == null)
            {
                if (view.Body != null)
                {
                    Destroy(view.Body);
                }
                view.Tag = pose.Tag;
                view.Body = Instantiate(Prefabs[(uint)pose.Tag < Prefabs.Length ? pose.Tag : 0]);
            }
            view.LastFrame = frame;
            views[pose.Unit] = view;
            Quaternion facing = Quaternion.Euler(0, Headings.ToDegrees(pose.Facing), 0);
            view.Body.transform.SetPositionAndRotation(ToVector(pose.Position), facing);
            Hero = pose.Role == Role.Hero ? view.Body.transform : Hero;
            Posed?.Invoke(view.Body, pose);
        }

        private struct View
        {
            public GameObject Body;
            public int Tag;
            public long LastFrame;
        }
    }
}
